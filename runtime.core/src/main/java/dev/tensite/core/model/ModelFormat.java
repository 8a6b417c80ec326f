package dev.tensite.core.model;

import dev.tensite.InvalidModelException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.trace.WeightScope;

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
}
