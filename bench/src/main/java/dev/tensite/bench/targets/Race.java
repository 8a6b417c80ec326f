package dev.tensite.bench.targets;

import dev.tensite.TensiteException;
import dev.tensite.TensorRuntime;
import dev.tensite.bench.Rounds;
import java.io.IOException;
import java.util.Optional;

/** Some work that Tensite and a peer both do, with the least ratio of the peer's time to ours that we aim for. */
interface Race {
    String name();

    Target target();

    /** Does the work in Tensite for a moment, so that the JVM has seen it before any other work is timed. */
    void rehearse(TensorRuntime runtime);

    /** The arithmetic operations of one call; 0 where a share of the machine's peak would mean nothing. */
    long operations() throws IOException;

    /**
     * Times both sides, given a runtime that is already set to the thread count.
     *
     * @throws TensiteException if their outputs differ
     */
    Rounds.Comparison run(TensorRuntime runtime, int threads, Rounds method) throws InterruptedException;

    /** Fails if the outputs differ. Follows the rounds, so that it is the timed kernels that are checked. */
    static void requireAgreement(Optional<String> difference) {
        if (difference.isPresent()) {
            throw new TensiteException("differs from the peer: " + difference.get());
        }
    }
}
