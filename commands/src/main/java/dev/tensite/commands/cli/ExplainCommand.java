package dev.tensite.commands.cli;

import dev.tensite.Tensor;
import dev.tensite.admin.Routing;
import dev.tensite.commands.describe.ExplainReport;
import dev.tensite.core.model.ObservableModel;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "explain", description = "Says where a model would run, and why.")
final class ExplainCommand extends ReportingCommand {
    @Mixin
    CallOptions call = new CallOptions();

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() {
        Host host = root.host();
        try (OpenModel open = call.open(host, compute)) {
            ObservableModel model = open.model();
            Map<String, Tensor> inputs = call.inputs(model, root::note);
            return print(ExplainReport.of(
                    model.name(),
                    model.site(),
                    host.runtime().service(Routing.class).explain(model, inputs)));
        }
    }
}
