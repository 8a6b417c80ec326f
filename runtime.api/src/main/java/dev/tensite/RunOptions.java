package dev.tensite;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Options for one call. Immutable, so one instance can serve many calls. */
public final class RunOptions {
    private static final RunOptions DEFAULTS = builder().build();

    private final @Nullable Duration deadline;
    private final List<String> outputs;

    private RunOptions(Builder builder) {
        deadline = builder.deadline;
        outputs = builder.outputs;
    }

    public static RunOptions defaults() {
        return DEFAULTS;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Optional<Duration> deadline() {
        return Optional.ofNullable(deadline);
    }

    /** The wanted outputs; empty means all. */
    public List<String> outputs() {
        return outputs;
    }

    /** Collects options for a call. */
    public static final class Builder {
        private @Nullable Duration deadline;
        private List<String> outputs = List.of();

        private Builder() {}

        /** How long after its start the call is given up with a {@link CancelledException}. */
        public Builder deadline(Duration afterStart) {
            deadline = Objects.requireNonNull(afterStart);
            return this;
        }

        /** Computes only these outputs, and returns them in this order. */
        public Builder outputs(String... names) {
            outputs = List.of(names);
            return this;
        }

        public RunOptions build() {
            return new RunOptions(this);
        }
    }
}
