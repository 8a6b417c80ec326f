package dev.tensite;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** How a model is loaded and where it runs. Immutable. */
public final class LoadOptions {
    private static final LoadOptions DEFAULTS = builder().build();

    private final @Nullable String name;
    private final String site;
    private final int threads;
    private final List<Map<String, TensorType>> warmShapes;

    private LoadOptions(Builder builder) {
        name = builder.name;
        site = builder.site;
        threads = builder.threads;
        warmShapes = List.copyOf(builder.warmShapes);
    }

    public static LoadOptions defaults() {
        return DEFAULTS;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    public String site() {
        return site;
    }

    public OptionalInt threads() {
        return threads == 0 ? OptionalInt.empty() : OptionalInt.of(threads);
    }

    public List<Map<String, TensorType>> warmShapes() {
        return warmShapes;
    }

    /** Collects options for loading. */
    public static final class Builder {
        private @Nullable String name;
        private String site = "auto";
        private int threads;
        private final List<Map<String, TensorType>> warmShapes = new ArrayList<>();

        private Builder() {}

        /** The name in messages and reports. By default it comes from the file. */
        public Builder name(String name) {
            this.name = Objects.requireNonNull(name);
            return this;
        }

        /** The site that runs the model, {@code auto} by default. Any other is never replaced silently. */
        public Builder site(String site) {
            this.site = Objects.requireNonNull(site);
            return this;
        }

        /** The most threads that one call may use, its own included. By default, the whole pool. */
        public Builder threads(int threads) {
            if (threads < 1) {
                throw new BadRequestException("threads must be at least 1, not " + threads);
            }
            this.threads = threads;
            return this;
        }

        /**
         * Adds input types to get ready for. Loading then waits for the site's kernels to warm up and runs the model
         * once on zeros of these types.
         */
        public Builder warm(Map<String, TensorType> inputs) {
            warmShapes.add(Map.copyOf(inputs));
            return this;
        }

        public LoadOptions build() {
            return new LoadOptions(this);
        }
    }
}
