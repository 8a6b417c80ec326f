package dev.tensite.server.models;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.sites.Holds;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A loaded version. It is closed once the repository and every request have let go of it. */
public final class ServedModel {
    private final ModelId id;
    private final Model model;
    private final Instant since = Instant.now();
    private final Holds holds;
    private volatile Map<String, TensorType> lastInputs = Map.of();

    ServedModel(ModelId id, Model model, Runnable afterClosing) {
        this.id = id;
        this.model = model;
        this.holds = new Holds(() -> {
            model.close();
            afterClosing.run();
        });
    }

    public ModelId id() {
        return id;
    }

    /** For what it declares. To run it, take a {@link Repository#lease lease}. */
    public Model model() {
        return model;
    }

    public Instant since() {
        return since;
    }

    /** The types of the latest inputs that it answered, for trying its successor. */
    Map<String, TensorType> lastInputs() {
        return lastInputs;
    }

    Optional<Lease> lease() {
        return holds.acquire() ? Optional.of(new Lease()) : Optional.empty();
    }

    void retire() {
        holds.release();
    }

    /** Keeps the model open for one request. */
    public final class Lease implements AutoCloseable {
        private Lease() {}

        public ModelId id() {
            return id;
        }

        public Result run(Map<String, Tensor> inputs, RunOptions options) {
            Result result = model.run(inputs, options);
            Map<String, TensorType> types = new HashMap<>();
            inputs.forEach((name, tensor) -> types.put(name, tensor.type()));
            lastInputs = types;
            return result;
        }

        @Override
        public void close() {
            holds.release();
        }
    }
}
