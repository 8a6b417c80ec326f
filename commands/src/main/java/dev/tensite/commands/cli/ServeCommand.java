package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "serve",
        description = "Serves a folder of models over HTTP, in the Open Inference Protocol.",
        sortOptions = false,
        abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;
    private static final int MAX_BODY_MB = 2047;
    private static final int MAX_REQUESTS = 1000;
    private static final int MAX_TIMEOUT_SECONDS = 86_400;

    @ParentCommand
    RootCommand root;

    @Option(
            names = "--models",
            required = true,
            paramLabel = "DIR",
            order = 0,
            description = "Holds NAME.onnx, NAME/model.onnx or NAME/VERSION/model.onnx. Changes go live.")
    Path models;

    @Option(names = "--port", paramLabel = "P", order = 1, description = "The port; 0 for any (default: 8000).")
    int port = 8000;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            order = 2,
            description = "The address to listen on; 0.0.0.0 for all (default: 127.0.0.1).")
    String host = "127.0.0.1";

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            order = 3,
            description = "Holds the bearer token that all requests but health checks must give.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--require-site",
            paramLabel = "NAME",
            order = 4,
            description = "Fails readiness while this site is out. Repeatable.")
    List<String> requiredSites = new ArrayList<>();

    @Option(
            names = "--max-body-mb",
            paramLabel = "N",
            order = 20,
            description = "The largest request in MiB, also once decompressed (default: 64).")
    int bodyMegabytes = 64;

    @Option(
            names = "--max-running",
            paramLabel = "N",
            order = 21,
            description = "The requests that compute at once (default: one for each processor, at least 2).")
    int running = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, MAX_REQUESTS);

    @Option(
            names = "--max-queue",
            paramLabel = "N",
            order = 22,
            description = "The requests that wait for their turn; more are refused (default: 128).")
    int queued = 128;

    @Option(
            names = "--timeout",
            paramLabel = "S",
            order = 23,
            description = "The seconds that a request has to arrive, wait and compute (default: 60).")
    double timeoutSeconds = 60;

    @Mixin
    ServiceOptions service = new ServiceOptions();

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() throws InterruptedException {
        Server.Limits limits = limits();
        requireWithin("--port", port, 0, MAX_PORT);
        Host framework = root.host();
        Server.Options options = new Server.Options(
                framework.version(),
                models,
                service.start(framework, compute),
                host,
                port,
                tokenFile,
                requiredSites,
                limits);
        CountDownLatch stop = new CountDownLatch(1);
        framework.atEnd(stop::countDown);
        framework.onStopSignal(stop::countDown);
        Server.Running server = framework.require("server", Server.class).start(options, root::note);

        framework.atEnd(server::close);
        server.loaded()
                .thenAccept(names -> root.print("Serving " + names.size() + (names.size() == 1 ? " model" : " models")
                        + " at " + server.address() + System.lineSeparator()));
        stop.await();
        return RootCommand.DONE;
    }

    private Server.Limits limits() {
        requireWithin("--max-body-mb", bodyMegabytes, 1, MAX_BODY_MB);
        requireWithin("--max-running", running, 1, MAX_REQUESTS);
        requireWithin("--max-queue", queued, 0, MAX_REQUESTS);
        if (!(timeoutSeconds >= 0.001 && timeoutSeconds <= MAX_TIMEOUT_SECONDS)) {
            throw new BadRequestException("--timeout must be from 0.001 to " + MAX_TIMEOUT_SECONDS + " seconds");
        }
        Duration timeout = Duration.ofMillis(Math.round(timeoutSeconds * 1000));
        return new Server.Limits((long) bodyMegabytes << 20, running, queued, timeout);
    }

    private static void requireWithin(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new BadRequestException(option + " must be from " + least + " to " + most + ", not " + value);
        }
    }
}
