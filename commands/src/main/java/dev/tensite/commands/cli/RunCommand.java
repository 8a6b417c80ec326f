package dev.tensite.commands.cli;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.commands.call.RunReport;
import dev.tensite.formats.tensor.TensorFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs a model once and summarises each output.")
final class RunCommand extends ReportingCommand {
    @Mixin
    CallOptions call = new CallOptions();

    @Option(
            names = "--output",
            paramLabel = "FILE",
            order = 2,
            description = "Writes the outputs: .npz, .safetensors or, for a single one, .npy.")
    @Nullable
    Path output;

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() {
        try (OpenModel open = call.open(root.host(), compute)) {
            Model model = open.model();
            if (output != null) {
                TensorFiles.checkWritable(output, model.outputs().size());
            }
            Map<String, Tensor> inputs = call.inputs(model, root::note);
            long start = System.nanoTime();
            Result result = model.run(inputs);
            RunReport report = RunReport.of(model, result, System.nanoTime() - start);
            if (output != null) {
                TensorFiles.write(output, new LinkedHashMap<>(result.asMap()));
            }
            return print(report);
        }
    }
}
