package dev.tensite.server.models;

import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.TensorType;
import dev.tensite.core.model.ModelFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a model ready to serve, in a state that nothing which later happens to its files can harm. */
public final class Loader {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    private static final Duration WARMING = Duration.ofSeconds(30);

    /** Warming is no reason to risk the heap. */
    private static final long MAX_WARMING_BYTES = 8 << 20;

    private final TensorRuntime runtime;
    private final ModelFormat format;
    private final LoadOptions options;
    private final Path storage;
    private long copies;

    /** Creates a loader that keeps its copies of external weights under {@code storage}. */
    public Loader(TensorRuntime runtime, ModelFormat format, LoadOptions options, Path storage) {
        this.runtime = runtime;
        this.format = format;
        this.options = options;
        this.storage = storage;
    }

    /**
     * Loads and warms a model. External weights are mapped, and writing over them in place would change or crash the
     * model that serves, so such a model is loaded from a copy.
     *
     * @param likely the types of inputs that requests are likely to have, as far as they are known
     * @param reading is told of each further file before it is read
     */
    ServedModel load(ModelId id, Path file, Map<String, TensorType> likely, Consumer<Path> reading) {
        Path copy = storage.resolve(Long.toString(copies++));
        LoadOptions.Builder named = LoadOptions.builder().site(options.site()).name(nameInShell(id));
        options.threads().ifPresent(named::threads);
        try {
            Model model = runtime.load(format.detach(file, copy, reading), named.build());
            warm(model, likely);
            return new ServedModel(id, model, () -> delete(copy));
        } catch (RuntimeException | Error failure) {
            delete(copy);
            throw failure;
        }
    }

    private static String nameInShell(ModelId id) {
        return id.version().equals(ModelId.ONLY_VERSION) ? id.name() : id.name() + "/" + id.version();
    }

    /** Prepares the weights with one call on zeros. A sound model may refuse those, so a failure proves nothing. */
    private static void warm(Model model, Map<String, TensorType> likely) {
        try {
            Map<String, Tensor> zeros = new HashMap<>();
            long bytes = 0;
            for (Port input :
                    model.inputs().stream().filter(port -> !port.isOptional()).toList()) {
                TensorType type = typeFor(input, likely.get(input.name()));
                bytes += type.byteSize();
                if (bytes > MAX_WARMING_BYTES) {
                    return;
                }
                zeros.put(input.name(), Tensor.zeros(type));
            }
            model.run(zeros, RunOptions.builder().deadline(WARMING).build());
        } catch (RuntimeException | OutOfMemoryError failure) {
            LOG.debug("{} is not warmed: {}", model.name(), failure.toString());
        }
    }

    private static TensorType typeFor(Port input, @Nullable TensorType likely) {
        List<Dimension> dimensions = input.dimensions().orElse(List.of());
        int[] shape = new int[dimensions.size()];
        boolean known = likely != null && likely.rank() == shape.length;
        for (int axis = 0; axis < shape.length; axis++) {
            shape[axis] = dimensions.get(axis).extent().orElse(likely != null && known ? likely.extent(axis) : 1);
        }
        return TensorType.of(input.elementType().orElse(ElementType.FLOAT32), shape);
    }

    private static void delete(Path copy) {
        if (Files.notExists(copy)) {
            return;
        }
        try (Stream<Path> files = Files.walk(copy)) {
            for (Path file : files.toList().reversed()) {
                Files.delete(file);
            }
        } catch (IOException | UncheckedIOException failure) {
            LOG.warn("cannot remove the copy of a model's weights: {}", failure.toString());
        }
    }
}
