package dev.tensite.gpucheck.peers;

import dev.tensite.Tensor;
import java.io.IOException;
import java.time.Duration;

/** Another implementation of one call, with its inputs. */
public interface Peer extends AutoCloseable {
    /** With its version. */
    String name();

    Tensor output() throws IOException;

    /** The median time of a call, over a round of about this length. */
    double millis(Duration round) throws IOException;

    @Override
    void close() throws IOException;
}
