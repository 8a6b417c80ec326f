package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.TensorRuntime;
import dev.tensite.core.model.ModelFormat;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.spi.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicyOption;

/** Offers the command line as a service, in a type that the launcher shares with this bundle. */
@Component(service = ToolProvider.class)
public final class CommandLineTool implements ToolProvider {
    private final TensorRuntime runtime;
    private final ModelFormat format;
    private final String version;

    @Reference(
            target = "(dev.tensite.role=installer)",
            cardinality = ReferenceCardinality.OPTIONAL,
            policyOption = ReferencePolicyOption.GREEDY)
    private volatile @Nullable Consumer<List<Path>> installer;

    @Activate
    public CommandLineTool(@Reference TensorRuntime runtime, @Reference ModelFormat format, BundleContext context) {
        this.runtime = runtime;
        this.format = format;
        this.version = context.getBundle().getVersion().toString().replace(".SNAPSHOT", "-SNAPSHOT");
    }

    @Override
    public String name() {
        return "tensite";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new RootCommand(new Host(runtime, format, this::install, version), out, err).execute(arguments);
    }

    private void install(List<Path> jars) {
        Consumer<List<Path>> current = installer;
        if (current == null) {
            throw new BadRequestException("--bundle needs Tensite's launcher; in this framework, install it directly");
        }
        current.accept(jars);
    }
}
