package dev.tensite.launcher;

import dev.tensite.BadRequestException;
import dev.tensite.Deopt;
import dev.tensite.Formula;
import dev.tensite.Health;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.RuntimeListener;
import dev.tensite.SiteStatus;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Control;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TensorRuntime} for plain Java, in an OSGi framework of its own. Several may run in one JVM. Thread-safe.
 *
 * {@snippet :
 * try (Tensite runtime = Tensite.start();
 *         Model model = runtime.load(Path.of("model.onnx"))) {
 *     Result result = model.run(Map.of("x", Tensor.of(values, 1, values.length)));
 * }
 * }
 */
public final class Tensite implements TensorRuntime, AutoCloseable {
    private final Container container;
    private final TensorRuntime runtime;

    private Tensite(Container container, TensorRuntime runtime) {
        this.container = container;
        this.runtime = runtime;
    }

    /** Starts a runtime with default settings. */
    public static Tensite start() {
        return builder().start();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public Model load(Path file, LoadOptions options) {
        return open().load(file, options);
    }

    @Override
    public Model load(byte[] bytes, LoadOptions options) {
        return open().load(bytes, options);
    }

    @Override
    public Model load(InputStream stream, LoadOptions options) {
        return open().load(stream, options);
    }

    @Override
    public Model define(Formula formula, LoadOptions options) {
        return open().define(formula, options);
    }

    @Override
    public List<SiteStatus> sites() {
        return open().sites();
    }

    @Override
    public <T> T service(Class<T> type) {
        return open().service(type);
    }

    @Override
    public Health health() {
        return open().health();
    }

    @Override
    public List<Deopt> deopts() {
        return open().deopts();
    }

    @Override
    public Subscription subscribe(RuntimeListener listener) {
        return open().subscribe(listener);
    }

    @Override
    public Map<String, String> settings() {
        return open().settings();
    }

    @Override
    public void configure(Map<String, String> settings) {
        open().configure(settings);
    }

    /** Closes all models, stops the framework and removes its storage. Closing again does nothing. */
    @Override
    public void close() {
        container.close();
    }

    private TensorRuntime open() {
        if (container.isClosed()) {
            throw new BadRequestException("this runtime is closed; start another with Tensite.start()");
        }
        return runtime;
    }

    /** Collects the options of a runtime. */
    public static final class Builder {
        private final Map<String, String> settings = new LinkedHashMap<>();
        private final List<Path> bundles = new ArrayList<>();
        private Path storage = Container.defaultStorage();

        private @Nullable Path control;

        private Builder() {}

        /** Gives a setting, as {@link TensorRuntime#configure} would. */
        public Builder set(String key, String value) {
            settings.put(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, "value"));
            return this;
        }

        public Builder settings(Map<String, String> values) {
            values.forEach(this::set);
            return this;
        }

        /**
         * The folder in which the runtime makes its private storage, by default the system's temporary folder.
         * Runtimes may share it, and what else it holds is left alone.
         */
        public Builder storage(Path folder) {
            storage = Objects.requireNonNull(folder, "folder");
            return this;
        }

        /**
         * Adds a bundle, such as a site. Its code runs with the rights of this process. A rebuilt jar of a built-in bundle
         * replaces that one, with the installer's checks; the numbers of any other site are not checked here.
         */
        public Builder bundle(Path jar) {
            bundles.add(Objects.requireNonNull(jar, "jar"));
            return this;
        }

        /**
         * Offers the shell on a Unix socket, as {@link Control#open} describes. Without this the shell's bundles are not
         * installed.
         */
        public Builder control(Path socket) {
            control = Objects.requireNonNull(socket, "socket");
            return this;
        }

        /**
         * Starts the runtime, or leaves nothing behind.
         *
         * @throws BadRequestException for an unusable setting, storage folder, bundle or socket
         */
        public Tensite start() {
            Container container = new Container(storage, Container.Purpose.LIBRARY);
            try {
                container.start();
                TensorRuntime runtime = container.service(TensorRuntime.class);
                // Other settings may be declared by the bundles.
                settings.forEach((key, value) -> {
                    if (key.equals("install_timeout_s") || key.equals("install_cases_percent")) {
                        runtime.configure(Map.of(key, value));
                    }
                });
                container.add(bundles);
                if (!settings.isEmpty()) {
                    runtime.configure(settings);
                }
                if (control != null) {
                    container.require("shell");
                    container.service(Control.class).open(control);
                }
                return new Tensite(container, runtime);
            } catch (RuntimeException | Error failure) {
                container.close();
                throw failure;
            }
        }
    }
}
