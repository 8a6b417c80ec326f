package dev.tensite.auto.policy;

import dev.tensite.admin.Explanation;
import dev.tensite.core.evidence.Estimate;
import java.time.Duration;
import java.util.Optional;

/**
 * How one device compares with the CPU for one program.
 *
 * @param eligible whether it may run the program at all, if only for a trial
 */
public record Assessment(
        String site, Decision verdict, String reason, String remedy, Optional<Estimate> estimate, boolean eligible)
        implements Explanation.Candidate {
    @Override
    public String decision() {
        return verdict.name();
    }

    @Override
    public Optional<Duration> time() {
        return estimate.map(Assessment::timeOf);
    }

    static Duration timeOf(Estimate estimate) {
        return Duration.ofNanos(Math.round(estimate.nanos()));
    }

    /** Infinite without evidence. */
    public double nanos() {
        return estimate.map(Estimate::nanos).orElse(Double.POSITIVE_INFINITY);
    }

    public boolean wins() {
        return verdict == Decision.DEVICE || verdict == Decision.REDUCED_PRECISION;
    }
}
