package dev.tensite.shell.scope;

import dev.tensite.BadRequestException;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.commands.cli.ReportingCommand;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import dev.tensite.core.model.ObservableModel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that load models, and list them beside those of the application. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ModelCommands {
    private ModelCommands() {}

    @Command(name = "load", description = "Loads a model under a name, for `run`, `bench` and `explain`.")
    static final class Load extends ReportingCommand {
        @Parameters(paramLabel = "FILE", description = "An ONNX file.")
        Path file;

        @Option(names = "--name", paramLabel = "NAME", description = "Its name (default: from the file).")
        @Nullable
        String name;

        @Option(names = "--site", paramLabel = "NAME", description = "Where to compute (default: auto).")
        String site = "auto";

        @Option(names = "--threads", paramLabel = "N", description = "The most threads that one call may use.")
        @Nullable
        Integer threads;

        private final ShellModels models;

        Load(ShellModels models) {
            this.models = models;
        }

        @Override
        public Integer call() {
            LoadOptions.Builder options = LoadOptions.builder().site(site);
            Optional.ofNullable(name).ifPresent(options::name);
            Optional.ofNullable(threads).ifPresent(options::threads);
            Model model = host().runtime().load(file, options.build());
            models.add(model, host().models());
            return print(new Done("Loaded " + model.name() + "."));
        }
    }

    @Command(name = "unload", description = "Closes a model that `load` loaded.")
    static final class Unload extends ReportingCommand {
        @Parameters(paramLabel = "MODEL", description = "The model's name.")
        String name;

        private final ShellModels models;

        Unload(ShellModels models) {
            this.models = models;
        }

        @Override
        public Integer call() {
            if (models.close(name)) {
                return print(new Done("Unloaded " + name + "."));
            }
            boolean open =
                    host().models().stream().anyMatch(model -> model.name().equals(name));
            throw new BadRequestException(
                    open
                            ? "model \"" + name + "\" belongs to the application, and only that can close it"
                            : "no model \"" + name + "\" is loaded; see `models`");
        }
    }

    @Command(name = "models", description = "Lists the loaded models, the application's too.")
    static final class Models extends ReportingCommand {
        record Row(String name, String site, String owner, List<String> inputs, List<String> outputs) {}

        record Listing(List<Row> models) implements Report {
            @Override
            public List<String> lines() {
                Table table = new Table().row("MODEL", "SITE", "OWNER", "INPUTS", "OUTPUTS");
                models.forEach(row -> table.row(
                        row.name, row.site, row.owner, String.join(" ", row.inputs), String.join(" ", row.outputs)));
                return models.isEmpty() ? List.of("No model is loaded.") : table.lines();
            }
        }

        private final ShellModels models;

        Models(ShellModels models) {
            this.models = models;
        }

        @Override
        public Integer call() {
            return print(
                    new Listing(host().models().stream().map(this::describe).toList()));
        }

        private Row describe(ObservableModel model) {
            return new Row(
                    model.name(),
                    model.site(),
                    models.contains(model) ? "shell" : "application",
                    model.inputs().stream().map(Port::name).toList(),
                    model.outputs().stream().map(Port::name).toList());
        }
    }
}
