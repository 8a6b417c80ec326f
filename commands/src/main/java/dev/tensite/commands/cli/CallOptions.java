package dev.tensite.commands.cli;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.commands.call.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A model and the files of its inputs. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CallOptions {
    @Parameters(paramLabel = "MODEL", description = "An ONNX file.")
    Path model;

    @Option(
            names = "--inputs",
            paramLabel = "FILE",
            order = 0,
            description = "A file of named inputs: .npz or .safetensors.")
    @Nullable
    Path archive;

    @Option(
            names = "--input",
            paramLabel = "NAME=FILE",
            order = 1,
            description = "One input: .npy, .pb, .npz or .safetensors. Repeatable.")
    List<String> assignments = new ArrayList<>();

    Map<String, Tensor> inputs(Model loaded, Consumer<String> notices) {
        Inputs inputs = new Inputs(loaded.inputs(), notices);
        if (archive != null) {
            inputs.addAll(archive);
        }
        assignments.forEach(inputs::add);
        return inputs.toMap();
    }
}
