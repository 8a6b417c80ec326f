package dev.tensite.core.model;

import dev.tensite.InvalidModelException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.trace.WeightScope;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A service that reads model files. */
public interface ModelFormat {
    /**
     * Reads a model, making its weights in the given scope.
     *
     * @throws InvalidModelException if the bytes are no sound model
     * @throws UnsupportedException naming everything in the model that Tensite lacks
     */
    ModelDefinition read(ModelSource source, WeightScope scope);

    /** Describes a model, also one that cannot be run. */
    ModelSummary inspect(ModelSource source);

    /**
     * Returns a file that gives the same model, and whose loading leaves nothing mapped that lies beside the original.
     * That is the file itself, unless it keeps weights in other files: then all are copied into a folder.
     *
     * @param folder is made only if it is needed
     * @param reading is told of each of the other files before it is looked for
     */
    default Path detach(Path model, Path folder, Consumer<Path> reading) {
        return model;
    }
}
