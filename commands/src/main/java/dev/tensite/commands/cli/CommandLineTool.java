package dev.tensite.commands.cli;

import dev.tensite.TensorRuntime;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.OpenModels;
import java.io.PrintWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.spi.ToolProvider;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Offers the command line as a service, in a type that the launcher shares with this bundle. */
@Component(service = ToolProvider.class)
public final class CommandLineTool implements ToolProvider {
    private final Framework framework;
    private final Set<Host> running = ConcurrentHashMap.newKeySet();

    @Activate
    public CommandLineTool(
            @Reference TensorRuntime runtime,
            @Reference ModelFormat format,
            @Reference OpenModels models,
            BundleContext context) {
        this.framework = new Framework(runtime, format, models, context);
    }

    @Override
    public String name() {
        return "tensite";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... arguments) {
        Host host = new Host(framework);
        running.add(host);
        try {
            return new RootCommand(host, out, err).execute(arguments);
        } finally {
            running.remove(host);
        }
    }

    /** This is how a command that runs until Ctrl-C gets to its end. */
    @Deactivate
    void deactivate() {
        running.forEach(Host::close);
    }
}
