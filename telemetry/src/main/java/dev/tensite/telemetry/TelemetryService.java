package dev.tensite.telemetry;

import dev.tensite.BadRequestException;
import dev.tensite.admin.Telemetry;
import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Setting;
import dev.tensite.core.sites.DispatchObserver;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.KernelObserver;
import dev.tensite.core.sites.Leg;
import dev.tensite.core.sites.ProfileFolder;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.telemetry.metrics.Counters;
import dev.tensite.telemetry.metrics.Exposition;
import dev.tensite.telemetry.records.Lines;
import dev.tensite.telemetry.records.Records;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.component.annotations.ReferencePolicyOption;

/** Counts from its start. It loads neither the Prometheus client nor Gson, nor keeps a record, until asked to. */
@Component(
        immediate = true,
        service = {Telemetry.class, Configurable.class})
public final class TelemetryService implements Telemetry, Configurable, DispatchObserver, AutoCloseable {
    private static final Setting<String> MODE = Setting.choice("telemetry", "off", "coarse", "detailed");

    private enum Mode {
        OFF,
        COARSE,
        DETAILED
    }

    private record Written(Path folder, int dispatches, int misses, long dropped) implements Flushed {
        @Override
        public String toString() {
            return dispatches + " dispatch and " + misses + " miss lines in " + folder
                    + (dropped == 0 ? "" : "; " + dropped + " events were dropped at the bound");
        }
    }

    private final SiteRegistry registry;
    private final Counters counters = new Counters();
    private final AtomicReference<@Nullable Records> records = new AtomicReference<>();
    private final AtomicReference<@Nullable ProfileFolder> profiles = new AtomicReference<>();
    private volatile Mode mode = Mode.OFF;

    @Activate
    public TelemetryService(@Reference SiteRegistry registry) {
        this.registry = registry;
        registry.dispatches().add(this);
    }

    @Reference(
            cardinality = ReferenceCardinality.OPTIONAL,
            policy = ReferencePolicy.DYNAMIC,
            policyOption = ReferencePolicyOption.GREEDY)
    void setProfileFolder(ProfileFolder folder) {
        profiles.set(folder);
    }

    void unsetProfileFolder(ProfileFolder folder) {
        profiles.compareAndSet(folder, null);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(MODE);
    }

    @Override
    public void configure(Map<String, String> values) {
        mode = Mode.valueOf(MODE.in(values).toUpperCase(Locale.ROOT));
    }

    @Override
    public @Nullable KernelObserver kernels(Generation site, Job job) {
        Mode now = mode;
        return now == Mode.OFF ? null : records().observer(site, job, now == Mode.DETAILED);
    }

    @Override
    public void answered(Generation site, Job job, Leg leg, long nanos) {
        counters.answered(site.name(), leg.decision(), nanos);
        Mode now = mode;
        if (now != Mode.OFF) {
            records().count(site, job, leg, nanos, now == Mode.DETAILED);
        }
    }

    @Override
    public void fellBack(Generation device, Job job, String reason) {
        counters.fellBack(device.name(), reason);
    }

    private Records records() {
        Records current = records.get();
        return current != null
                ? current
                : Objects.requireNonNull(records.updateAndGet(
                        other -> other != null ? other : new Records(registry, Records.MAX_LINES)));
    }

    @Override
    public Flushed flush() {
        return flushTo(Optional.ofNullable(profiles.get())
                .flatMap(ProfileFolder::profileFolder)
                .orElseThrow(() -> new BadRequestException("telemetry goes to the profile's folder, and no profile is"
                        + " stored for this hardware; run `profile` first, or name a folder")));
    }

    /** One at a time, so that the two files are of the same flush. */
    @Override
    public synchronized Flushed flushTo(Path folder) {
        Lines lines = records().lines();
        lines.writeTo(folder);
        return new Written(folder, lines.dispatches().size(), lines.misses().size(), lines.dropped());
    }

    @Override
    public void reset() {
        records.set(null);
    }

    @Override
    public String metrics() {
        return new Exposition(counters, registry).text();
    }

    @Deactivate
    @Override
    public void close() {
        registry.dispatches().remove(this);
    }
}
