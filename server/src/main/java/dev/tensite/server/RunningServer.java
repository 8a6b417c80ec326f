package dev.tensite.server;

import dev.tensite.BadRequestException;
import dev.tensite.TensorRuntime;
import dev.tensite.commands.cli.Server;
import dev.tensite.server.http.Access;
import dev.tensite.server.http.InferenceServlet;
import dev.tensite.server.http.Listener;
import dev.tensite.server.limits.Admission;
import dev.tensite.server.limits.MemoryBudget;
import dev.tensite.server.models.Catalog;
import dev.tensite.server.models.Loader;
import dev.tensite.server.models.Repository;
import dev.tensite.server.status.Events;
import dev.tensite.server.status.Readiness;
import dev.tensite.server.status.ServerState;
import dev.tensite.server.status.Traffic;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.osgi.framework.BundleContext;
import org.osgi.service.cm.ConfigurationAdmin;

/** One server, from binding its port to the end of its last request. */
final class RunningServer implements Server.Running {
    /** Requests get this part of the heap; the rest is for weights and for the calls' own memory. */
    private static final int HEAP_SHARE = 3;

    /** For the last response, after the last request's own time. */
    private static final Duration DRAIN_MARGIN = Duration.ofSeconds(5);

    private final Consumer<String> notes;
    private final ServerState state;
    private final InferenceServlet servlet;
    private final Listener listener;
    private final TensorRuntime.Subscription subscription;
    private final Thread follower;
    private final CompletableFuture<List<String>> loaded = new CompletableFuture<>();
    private boolean closed;

    RunningServer(TensorRuntime runtime, Loader loader, Server.Options options, Consumer<String> notes) {
        if (!Files.isDirectory(options.models()) || !Files.isReadable(options.models())) {
            throw new BadRequestException("--models " + options.models() + " is not a folder that can be read");
        }
        this.notes = notes;
        this.state = assemble(runtime, loader, options, notes);
        Access access = Access.of(options.tokenFile());
        this.servlet = new InferenceServlet(state, access);
        this.listener = Listener.bind(options.host(), options.port());
        if (access.isOpen() && !listener.isLoopback()) {
            notes.accept("warning: " + listener.address() + " is open to other machines without a token, so anyone who"
                    + " reaches it can run the models; add --token-file FILE");
        }
        this.subscription = runtime.subscribe(state.events());
        this.follower = Thread.ofPlatform().daemon().name("tensite-models").unstarted(this::follow);
    }

    private static ServerState assemble(
            TensorRuntime runtime, Loader loader, Server.Options options, Consumer<String> notes) {
        Traffic traffic = new Traffic();
        Events events = new Events();
        Repository.Observer observer = new Repository.Observer() {
            @Override
            public void publishing(Catalog catalog) {
                traffic.keepOnly(catalog.models().keySet());
            }

            @Override
            public void happened(String event, boolean bad) {
                events.model(event, bad);
                notes.accept(event);
            }
        };
        Server.Limits limits = options.limits();
        return new ServerState(
                options.version(),
                Instant.now(),
                limits,
                runtime,
                new Repository(options.models().toAbsolutePath(), loader, observer, System::nanoTime),
                new Readiness(runtime, options.loading().site(), options.requiredSites()),
                new Admission(limits.running(), limits.queued()),
                new MemoryBudget(Runtime.getRuntime().maxMemory() / HEAP_SHARE),
                traffic,
                events);
    }

    /** Answers health checks from the moment that Jetty is up, while the models load beside it. */
    void start(BundleContext context, ConfigurationAdmin admin) throws InterruptedException {
        follower.start();
        listener.serve(context, admin, servlet, state.limits().timeout());
    }

    private void follow() {
        try {
            state.repository().look();
        } finally {
            state.readiness().markLoaded();
        }
        if (state.repository().catalog().models().isEmpty()) {
            notes.accept("the folder has no models yet; add NAME.onnx, NAME/model.onnx or NAME/VERSION/model.onnx");
        }
        if (state.readiness().phase() == Readiness.Phase.SERVING) {
            state.obstacles().forEach(obstacle -> notes.accept("not ready: " + obstacle));
            loaded.complete(state.repository().catalog().serving());
        }
        state.repository().follow();
    }

    @Override
    public URI address() {
        return listener.address();
    }

    @Override
    public CompletionStage<List<String>> loaded() {
        return loaded;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // An interrupted caller still wants the requests answered.
        boolean interrupted = Thread.interrupted();
        try {
            drain();
        } catch (InterruptedException _) {
            interrupted = true;
        } finally {
            follower.interrupt();
            listener.close();
            subscription.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void drain() throws InterruptedException {
        state.readiness().markDraining();
        listener.stopAccepting();
        int left = servlet.awaitIdle(state.limits().timeout().plus(DRAIN_MARGIN));
        if (left > 0) {
            notes.accept("stopping with " + left + " requests still under way");
        }
        follower.interrupt();
        // If a load hangs, the models close with this bundle instead.
        if (follower.join(DRAIN_MARGIN)) {
            state.repository().close();
        }
    }
}
