package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.TensorRuntime;
import java.io.Serializable;
import java.util.UUID;
import org.apache.spark.api.java.function.Function;
import org.jspecify.annotations.Nullable;

/** All that an executor needs to load a model. It travels with every task, and holds no weights. */
record Shipment(UUID id, ShippedFiles files, @Nullable Function<Model, Formula> formula, String site)
        implements Serializable {

    /** The model to call, and the file's own, which is the same unless there is a formula around it. */
    record Opened(Model model, Model inner) implements AutoCloseable {
        @Override
        public void close() {
            model.close();
            inner.close();
        }
    }

    Opened open(TensorRuntime runtime, LoadOptions.Builder options) {
        Model inner = files.load(runtime, options.build());
        if (formula == null) {
            return new Opened(inner, inner);
        }
        try {
            return new Opened(
                    runtime.define(
                            formula.call(inner), options.name(inner.name()).build()),
                    inner);
        } catch (Exception failure) {
            inner.close();
            throw new BadRequestException("the formula around " + files.model() + " failed: " + failure, failure);
        }
    }
}
