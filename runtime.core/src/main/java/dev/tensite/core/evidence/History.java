package dev.tensite.core.evidence;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tensite.program.Program;
import java.util.Optional;
import java.util.OptionalLong;

/** The measured latencies of one generation, by structure key. Keys that are rarely used make way for new ones. */
public final class History {
    private static final int CAPACITY = 8192;

    private final Cache<StructureKey, Track> tracks =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(CAPACITY).build();

    public Track track(Program program) {
        return tracks.get(StructureKey.of(program), _ -> new Track());
    }

    public Optional<Estimate> estimate(Program program) {
        return Optional.ofNullable(tracks.getIfPresent(StructureKey.of(program)))
                .flatMap(track -> track.estimate(program.work()));
    }

    /** The median latency of a program, unless its structure key was never measured here. */
    public OptionalLong nanos(Program program) {
        return estimate(program).stream()
                .mapToLong(estimate -> Math.round(estimate.nanos()))
                .findAny();
    }
}
