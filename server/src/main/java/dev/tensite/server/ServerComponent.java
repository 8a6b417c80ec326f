package dev.tensite.server;

import dev.tensite.TensorRuntime;
import dev.tensite.commands.cli.Server;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.server.models.Loader;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.osgi.framework.BundleContext;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Starts servers for {@code tensite serve}. Until one is asked for, nothing listens. */
@Component
public final class ServerComponent implements Server {
    private final TensorRuntime runtime;
    private final ModelFormat format;
    private final ConfigurationAdmin admin;
    private final BundleContext context;
    private final Set<RunningServer> servers = ConcurrentHashMap.newKeySet();

    @Activate
    public ServerComponent(
            @Reference TensorRuntime runtime,
            @Reference ModelFormat format,
            @Reference ConfigurationAdmin admin,
            BundleContext context) {
        this.runtime = runtime;
        this.format = format;
        this.admin = admin;
        this.context = context;
    }

    @Override
    public Running start(Options options, Consumer<String> notes) throws InterruptedException {
        Path storage = context.getDataFile(UUID.randomUUID().toString()).toPath();
        Loader loader = new Loader(runtime, format, options.loading(), storage);
        RunningServer server = new RunningServer(runtime, loader, options, notes);
        try {
            server.start(context, admin);
        } catch (RuntimeException | InterruptedException failure) {
            server.close();
            throw failure;
        }
        servers.add(server);
        return server;
    }

    @Deactivate
    void deactivate() {
        servers.forEach(RunningServer::close);
    }
}
