package dev.tensite.commands.cli;

import dev.tensite.LoadOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The service through which {@code tensite serve} reaches the server's bundle. */
public interface Server {
    /**
     * Listens, and begins to load the models.
     *
     * @param notes hears of models that come, go or fail
     * @throws dev.tensite.BadRequestException for an unusable folder, token file or address
     */
    Running start(Options options, Consumer<String> notes) throws InterruptedException;

    /** A server that listens. */
    interface Running extends AutoCloseable {
        URI address();

        /** Completes with the names of those that serve, once the models that were there at the start are tried. */
        CompletionStage<List<String>> loaded();

        /** Stops listening, lets the requests under way end, and closes the models. Closing again does nothing. */
        @Override
        void close();
    }

    /**
     * What to serve, and where.
     *
     * @param version Tensite's, for the server's metadata
     * @param loading the site and the thread cap of every model
     * @param port 0 for any free one
     * @param requiredSites the sites without which the server is not ready
     */
    record Options(
            String version,
            Path models,
            LoadOptions loading,
            String host,
            int port,
            @Nullable Path tokenFile,
            List<String> requiredSites,
            Limits limits) {}

    /**
     * The limits on requests.
     *
     * @param bodyBytes the size of a body, both as it is sent and decompressed
     * @param running how many compute at once
     * @param queued how many wait for their turn
     * @param timeout the time to arrive, wait and compute
     */
    record Limits(long bodyBytes, int running, int queued, Duration timeout) {}
}
