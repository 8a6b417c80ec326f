package dev.tensite.commands.cli;

import dev.tensite.commands.describe.ModelReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Lists a model's inputs, outputs, operators, and anything unsupported.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InspectCommand extends ReportingCommand {
    @Parameters(paramLabel = "MODEL", description = "An ONNX file.")
    Path model;

    @Override
    public Integer call() {
        return print(ModelReport.of(model, root.host().format()));
    }
}
