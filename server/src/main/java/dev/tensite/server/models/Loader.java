package dev.tensite.server.models;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.TensorRuntime;
import dev.tensite.core.model.ModelFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a model ready to serve, in a state that nothing which later happens to its files can harm. */
public final class Loader {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);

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
     * Loads a model and gives it a {@link Trial}. External weights are mapped, and writing over them in place would change or crash the
     * model that serves, so such a model is loaded from a copy.
     *
     * @param before what serves under the model's name now
     * @param reading is told of each further file before it is read
     */
    ServedModel load(ModelId id, Path file, @Nullable ServedModel before, Consumer<Path> reading) {
        Path copy = storage.resolve(Long.toString(copies++));
        LoadOptions.Builder named = LoadOptions.builder().site(options.site()).name(nameInShell(id));
        options.threads().ifPresent(named::threads);
        Model model = null;
        try {
            model = runtime.load(format.detach(file, copy, reading), named.build());
            Trial.run(model, before);
            return new ServedModel(id, model, () -> delete(copy));
        } catch (RuntimeException | Error failure) {
            if (model != null) {
                model.close();
            }
            delete(copy);
            throw failure;
        }
    }

    private static String nameInShell(ModelId id) {
        return id.version().equals(ModelId.ONLY_VERSION) ? id.name() : id.name() + "/" + id.version();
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
