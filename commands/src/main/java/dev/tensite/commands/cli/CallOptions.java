package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.commands.call.Inputs;
import dev.tensite.core.model.ObservableModel;
import java.io.File;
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
    @Parameters(paramLabel = "MODEL", description = "An ONNX file or, in the shell, the name of a loaded model.")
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

    private Path folder = Path.of("");

    /** Loads the model's file, unless a shell's user has named a model that is loaded already. */
    OpenModel open(Host host, ComputeOptions compute) {
        folder = host.resolve(folder);
        LoadOptions options = compute.apply(host);
        List<ObservableModel> named = host.models().stream()
                .filter(loaded -> host.isShell() && model.toString().equals(inFolder(loaded.name())))
                .toList();
        if (named.isEmpty()) {
            return new OpenModel((ObservableModel) host.runtime().load(model, options), false);
        }
        ObservableModel loaded = named.stream()
                .filter(other -> options.site().equals("auto") || options.site().equals(other.site()))
                .filter(_ -> options.threads().isEmpty())
                .findFirst()
                .orElseThrow(
                        () -> new BadRequestException(
                                "model \"" + named.getFirst().name()
                                        + "\" keeps the site and threads that it was loaded with; to choose others, give its file"));
        return new OpenModel(loaded, true);
    }

    /** As text, because a model's name need not be one that a file can have. */
    private String inFolder(String name) {
        return folder + (folder.getParent() == null ? "" : File.separator) + name;
    }

    Map<String, Tensor> inputs(Model loaded, Consumer<String> notices) {
        Inputs inputs = new Inputs(loaded.inputs(), notices);
        if (archive != null) {
            inputs.addAll(archive);
        }
        assignments.forEach(assignment -> inputs.add(assignment, folder));
        return inputs.toMap();
    }
}
