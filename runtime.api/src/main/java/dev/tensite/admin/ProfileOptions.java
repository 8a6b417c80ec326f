package dev.tensite.admin;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Tensor;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** What {@link Routing#profile} measures. Immutable. */
public final class ProfileOptions {
    private static final ProfileOptions DEFAULTS =
            new ProfileOptions(null, Duration.ofSeconds(5), null, Map.of(), _ -> {});

    private final @Nullable String site;
    private final Duration timePerSite;
    private final @Nullable Model model;
    private final Map<String, Tensor> inputs;
    private final DoubleConsumer progress;

    private ProfileOptions(
            @Nullable String site,
            Duration timePerSite,
            @Nullable Model model,
            Map<String, Tensor> inputs,
            DoubleConsumer progress) {
        this.site = site;
        this.timePerSite = timePerSite;
        this.model = model;
        this.inputs = inputs;
        this.progress = progress;
    }

    /** Every site that is ready, for at most five seconds each. */
    public static ProfileOptions defaults() {
        return DEFAULTS;
    }

    /** Measures this site alone; {@code auto} stands for all. */
    public ProfileOptions withSite(String name) {
        return new ProfileOptions(Objects.requireNonNull(name), timePerSite, model, inputs, progress);
    }

    /** Bounds the time for one site's samples, once it has warmed up. A model's programs get as much again. */
    public ProfileOptions withTimePerSite(Duration bound) {
        if (!bound.isPositive() || bound.compareTo(Duration.ofHours(1)) > 0) {
            throw new BadRequestException("the time to profile a site must be above 0 and at most an hour");
        }
        return new ProfileOptions(site, bound, model, inputs, progress);
    }

    /** Also measures the programs of this call. */
    public ProfileOptions withCall(Model called, Map<String, Tensor> given) {
        return new ProfileOptions(site, timePerSite, Objects.requireNonNull(called), Map.copyOf(given), progress);
    }

    /** Tells a listener, on the calling thread, what share of the work is done. */
    public ProfileOptions withProgress(DoubleConsumer listener) {
        return new ProfileOptions(site, timePerSite, model, inputs, Objects.requireNonNull(listener));
    }

    public Optional<String> site() {
        return Optional.ofNullable(site);
    }

    public Duration timePerSite() {
        return timePerSite;
    }

    public Optional<Model> model() {
        return Optional.ofNullable(model);
    }

    public Map<String, Tensor> inputs() {
        return inputs;
    }

    public DoubleConsumer progress() {
        return progress;
    }
}
