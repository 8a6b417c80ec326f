package dev.tensite.core.model;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.Deopt;
import dev.tensite.Formula;
import dev.tensite.Health;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.RuntimeListener;
import dev.tensite.SiteStatus;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Routing;
import dev.tensite.core.expr.Callees;
import dev.tensite.core.expr.FormulaDefinition;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.site.PrepareOptions;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** One consumer's view of the runtime. It owns that consumer's models and listeners, and closes them with itself. */
public class LocalRuntime implements TensorRuntime, AutoCloseable {
    private static final Duration WARM_UP_PATIENCE = Duration.ofSeconds(30);

    private final SiteRegistry registry;
    private final Settings settings;
    private final ModelFormat format;
    private final Set<LoadedModel> models = ConcurrentHashMap.newKeySet();
    private final Set<Listening> subscriptions = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public LocalRuntime(SiteRegistry registry, Settings settings, ModelFormat format) {
        this.registry = registry;
        this.settings = settings;
        this.format = format;
    }

    @Override
    public Model load(Path file, LoadOptions options) {
        return read(arena -> ModelSource.of(file, arena), nameOf(file), options);
    }

    @Override
    public Model load(byte[] bytes, LoadOptions options) {
        return read(arena -> ModelSource.of(bytes, arena), "model", options);
    }

    @Override
    public Model load(InputStream stream, LoadOptions options) {
        return read(arena -> ModelSource.of(stream, arena), "model", options);
    }

    /** The file's name without its extension, or its folder's where that says more. */
    private static String nameOf(Path file) {
        Path absolute = file.toAbsolutePath().normalize();
        String stem = String.valueOf(absolute.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
        int depth = absolute.getNameCount();
        return stem.equals("model") && depth > 1 ? absolute.getName(depth - 2).toString() : stem;
    }

    @SuppressWarnings("MustBeClosedChecker") // The model closes the arena when it is freed.
    private Model read(Function<Arena, ModelSource> source, String name, LoadOptions options) {
        Arena arena = Arena.ofShared();
        return open(scope -> format.read(source.apply(arena), scope), arena::close, name, options);
    }

    @Override
    public Model define(Formula formula, LoadOptions options) {
        Callees callees = new Callees(registry);
        return open(_ -> new FormulaDefinition(formula, callees), callees::releaseAll, "formula", options);
    }

    private Model open(
            Function<WeightScope, ModelDefinition> definition, Runnable free, String name, LoadOptions options) {
        LoadedModel model = null;
        boolean opened = false;
        try {
            requireOpen();
            Dispatcher dispatcher = new Dispatcher(registry, options.site());
            dispatcher.requireReady();
            WeightScope scope = new WeightScope(options.name().orElse(name));
            PrepareOptions bounds = PrepareOptions.defaults()
                    .withMaxThreads(options.threads().orElse(Integer.MAX_VALUE))
                    .withMaxCallBytes((long) Settings.CALL_MEMORY_MB.in(settings.values()) << 20);
            model = new LoadedModel(definition.apply(scope), scope, dispatcher, bounds, freed -> {
                models.remove(freed);
                free.run();
            });
            models.add(model);
            // Checked again now that close() can see the model.
            requireOpen();
            warm(model, options.warmShapes());
            opened = true;
            return model;
        } finally {
            if (model == null) {
                free.run();
            } else if (!opened) {
                model.close();
            }
        }
    }

    private static void warm(LoadedModel model, List<Map<String, TensorType>> shapes) {
        for (Map<String, TensorType> types : shapes) {
            Map<String, Tensor> zeros = new HashMap<>();
            types.forEach((name, type) -> zeros.put(name, Tensor.zeros(type)));
            model.run(zeros);
            // A site warms the kernels that its programs have asked for.
            try {
                model.awaitWarm(WARM_UP_PATIENCE);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancelledException("loading was interrupted", e);
            }
        }
    }

    Stream<ObservableModel> openModels() {
        return models.stream().filter(LoadedModel::isOpen).map(ObservableModel.class::cast);
    }

    @Override
    public List<SiteStatus> sites() {
        return registry.serving().stream().map(Generation::status).toList();
    }

    @Override
    public Health health() {
        return registry.health();
    }

    @Override
    public List<Deopt> deopts() {
        return registry.serving().stream()
                .flatMap(generation -> generation.deopts().list().stream())
                .toList();
    }

    @Override
    public Subscription subscribe(RuntimeListener listener) {
        requireOpen();
        Listening subscription = new Listening(listener);
        registry.events().add(listener);
        subscriptions.add(subscription);
        return subscription;
    }

    @Override
    public Map<String, String> settings() {
        return settings.effective();
    }

    @Override
    public void configure(Map<String, String> changes) {
        requireOpen();
        settings.change(changes);
    }

    @Override
    public <T> T service(Class<T> type) {
        requireOpen();
        String remedy =
                type.equals(Routing.class) ? "; it comes with the auto site, so install that or roll it back" : "";
        return findService(type)
                .orElseThrow(() -> new UnsupportedException("no running bundle provides " + type.getName() + remedy));
    }

    /** Outside a framework there are no further services. */
    protected <T> Optional<T> findService(Class<T> type) {
        return Optional.empty();
    }

    @Override
    public void close() {
        closed = true;
        subscriptions.forEach(Listening::close);
        models.forEach(LoadedModel::close);
    }

    private void requireOpen() {
        if (closed) {
            throw new BadRequestException("the runtime is closed");
        }
    }

    private final class Listening implements Subscription {
        private final RuntimeListener listener;

        Listening(RuntimeListener listener) {
            this.listener = listener;
        }

        @Override
        public void close() {
            if (subscriptions.remove(this)) {
                registry.events().remove(listener);
            }
        }
    }
}
