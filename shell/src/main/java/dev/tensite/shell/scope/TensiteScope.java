package dev.tensite.shell.scope;

import dev.tensite.TensorRuntime;
import dev.tensite.commands.cli.ShellCommands;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Process;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import picocli.CommandLine;

/** Registers each command as a service, so that any Gogo shell in the framework has them. */
@Component(service = TensiteScope.class, immediate = true)
public final class TensiteScope {
    public static final String NAME = "tensite";

    /** The session's variable that holds the default of {@code --site}. */
    public static final String SITE = "site";

    /** The session's variable that holds the exit status of the last command of this scope. */
    public static final String STATUS = ".tensite.status";

    private final ShellCommands commands;
    private final ShellModels models = new ShellModels();
    private final Catalog catalog = new Catalog(models);
    private final Completion completion;
    private final List<ServiceRegistration<?>> registrations = new ArrayList<>();

    @Activate
    public TensiteScope(BundleContext context, @Reference ShellCommands commands, @Reference TensorRuntime runtime) {
        this.commands = commands;
        this.completion = new Completion(catalog, runtime, commands::modelNames);
        Map<String, Function> functions = new HashMap<>();
        catalog.names().forEach(name -> functions.put(name, (session, arguments) -> run(name, session, arguments)));
        functions.put("help", new Help(catalog));
        functions.put("grep", new Grep());
        functions.forEach((name, function) -> registrations.add(context.registerService(
                Function.class,
                function,
                FrameworkUtil.asDictionary(
                        Map.of(CommandProcessor.COMMAND_SCOPE, NAME, CommandProcessor.COMMAND_FUNCTION, name)))));
    }

    /** A command prints its own output, so it gives Gogo no result. */
    private @Nullable Object run(String name, CommandSession session, List<Object> arguments) {
        Process process = Process.Utils.current();
        CommandLine parser = catalog.parser(name);
        Object site = session.get(SITE);
        parser.setDefaultValueProvider(
                argument -> site != null && Completion.isSiteOption(argument) ? site.toString() : null);
        List<String> words = arguments.stream().map(String::valueOf).toList();
        int status = commands.execute(parser, words, session.currentDir(), text(process.out()), text(process.err()));
        session.put(STATUS, status);
        process.error(status);
        return null;
    }

    private static PrintWriter text(OutputStream stream) {
        return new PrintWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), true);
    }

    /** What the last of these words could become. */
    public List<String> complete(CommandSession session, List<String> words) {
        return completion.of(words, Help.allCommands(session), session.currentDir());
    }

    @Deactivate
    void deactivate() {
        registrations.forEach(ServiceRegistration::unregister);
        models.closeAll();
    }
}
