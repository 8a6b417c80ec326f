package dev.tensite.auto.profile;

import dev.tensite.core.evidence.Estimate;
import dev.tensite.program.Program;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** Predicts a program's time from a profile's samples: launches, plus each kind of work at its measured rate. */
public final class Prediction {
    /** Samples are not the program, so a predicted win must be a clear one. */
    private static final double UNCERTAINTY = 0.2;

    private Prediction() {}

    /** Nothing if the profile has no sample of some kind that the program needs. */
    public static Optional<Estimate> of(Profile profile, Program program) {
        List<Profile.Sample> launches = samplesOf(profile, Kind.LAUNCH);
        if (launches.isEmpty()) {
            return Optional.empty();
        }
        Demand demand = new Demand(program);
        double fixed = (double) launches.getFirst().nanos();
        double nanos = fixed + Math.max(0, demand.size(Kind.LAUNCH) - 1) * rate(launches.getLast(), fixed);
        for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.LAUNCH))) {
            boolean free = profile.limits().onHost() && (kind == Kind.UPLOAD || kind == Kind.DOWNLOAD);
            if (free || demand.size(kind) == 0) {
                continue;
            }
            List<Profile.Sample> samples = samplesOf(profile, kind);
            if (samples.isEmpty()) {
                return Optional.empty();
            }
            // The next larger sample, since the rate of a small one drowns in the noise of its launch.
            Profile.Sample nearest = samples.stream()
                    .filter(sample -> (double) sample.size() >= demand.pieceSize(kind))
                    .findFirst()
                    .orElse(samples.getLast());
            nanos += demand.size(kind) * rate(nearest, fixed);
        }
        return Optional.of(new Estimate(nanos, nanos * UNCERTAINTY, 0));
    }

    private static double rate(Profile.Sample sample, double fixed) {
        return Math.max(0, (double) sample.nanos() - fixed) / (double) sample.size();
    }

    private static List<Profile.Sample> samplesOf(Profile profile, Kind kind) {
        return profile.samples().stream()
                .filter(sample -> sample.kind() == kind)
                .sorted(Comparator.comparingLong(Profile.Sample::size))
                .toList();
    }
}
