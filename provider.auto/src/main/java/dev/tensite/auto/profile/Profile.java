package dev.tensite.auto.profile;

import dev.tensite.core.evidence.Estimate;
import dev.tensite.core.evidence.StructureKey;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.SiteCard;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What was measured of one site. The components of these records are the keys of the stored JSON, so changing one
 * needs a new {@link #FORMAT}. The constructors refuse what a damaged file could hold.
 */
public record Profile(
        int format,
        String site,
        Device device,
        Limits limits,
        Provenance provenance,
        Context context,
        List<Sample> samples,
        List<Measured> programs) {
    public static final int FORMAT = 1;

    /** How long a measurement counts as evidence. */
    public static final Duration SHELF_LIFE = Duration.ofDays(30);

    public Profile {
        require(site, device, limits, provenance, context, samples, programs);
        samples = List.copyOf(samples);
        programs = List.copyOf(programs);
    }

    public record Device(
            String adapter,
            String driver,
            String backend,
            @Nullable String computeCapability) {
        public Device {
            require(adapter, driver, backend);
        }
    }

    public record Limits(boolean onHost, @Nullable Long memoryBytes) {}

    /** Where the figures come from. The time is an instant in ISO 8601. */
    public record Provenance(String measuredAt, String revision, boolean physical) {
        public Provenance {
            require(measuredAt, revision);
            Instant _ = Instant.parse(measuredAt);
        }
    }

    /** Sensor readings at the end of the measurement; null where there is no sensor. */
    public record Context(
            @Nullable Double temperatureCelsius,
            @Nullable Double powerWatts,
            @Nullable Boolean onBattery) {}

    public record Sample(Kind kind, long size, long nanos, long noiseNanos, int runs) {
        public Sample {
            require(kind);
            requireFigures(size, nanos, noiseNanos, runs);
        }
    }

    /** The time of a model's program, under its structure key. */
    public record Measured(String key, long work, long nanos, long noiseNanos, int runs, String measuredAt) {
        public Measured {
            require(key, measuredAt);
            requireFigures(work, nanos, noiseNanos, runs);
            Instant _ = Instant.parse(measuredAt);
        }
    }

    static Profile of(SiteCard card, Instant now, Context context, List<Sample> samples, List<Measured> programs) {
        DeviceIdentity device = card.device();
        return new Profile(
                FORMAT,
                card.name(),
                new Device(
                        device.adapter(),
                        device.driver(),
                        device.backend(),
                        device.computeCapability().orElse(null)),
                new Limits(
                        card.isOnHost(),
                        card.memoryBytes().isPresent() ? card.memoryBytes().getAsLong() : null),
                new Provenance(now.toString(), card.revision(), device.isPhysical()),
                context,
                samples,
                programs);
    }

    public DeviceIdentity identity() {
        DeviceIdentity identity = DeviceIdentity.of(device.adapter, device.driver, device.backend)
                .withComputeCapability(Objects.requireNonNullElse(device.computeCapability, ""));
        return provenance.physical ? identity : identity.asNonPhysical();
    }

    public Instant time() {
        return Instant.parse(provenance.measuredAt);
    }

    /** A time far in the future comes from a wrong clock, and would otherwise never expire. */
    public static boolean isFresh(String measuredAt, Instant now) {
        return Duration.between(Instant.parse(measuredAt), now).abs().compareTo(SHELF_LIFE) <= 0;
    }

    /** The stored time of programs with this one's structure key, scaled to its work. */
    public Optional<Estimate> measured(Program program, Instant now) {
        String key = StructureKey.of(program).toString();
        return programs.stream()
                .filter(entry -> entry.key.equals(key) && isFresh(entry.measuredAt, now))
                .findFirst()
                .map(entry -> new Estimate((double) entry.nanos, (double) entry.noiseNanos, entry.runs)
                        .times(program.work() / (double) entry.work));
    }

    private static void require(@Nullable Object... parts) {
        if (Arrays.stream(parts).anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException("a required key is missing or has an unknown value");
        }
    }

    private static void requireFigures(long size, long nanos, long noiseNanos, int runs) {
        if (size < 1 || nanos < 0 || noiseNanos < 0 || runs < 1) {
            throw new IllegalArgumentException("a figure is out of range");
        }
    }
}
