package dev.tensite.auto.policy;

import dev.tensite.admin.Explanation;
import dev.tensite.core.evidence.Estimate;
import dev.tensite.core.evidence.StructureKey;
import dev.tensite.core.sites.SiteRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Where a program should run.
 *
 * @param decisive the device that wins or, if none does, the one that tells most about why
 */
public record Verdict(StructureKey key, Assessment decisive, Optional<Estimate> cpu, List<Assessment> devices)
        implements Explanation {
    @Override
    public long fingerprint() {
        return key.fingerprint();
    }

    @Override
    public int sizeClass() {
        return key.sizeClass();
    }

    @Override
    public String site() {
        return decisive.wins() ? decisive.site() : SiteRegistry.CPU;
    }

    @Override
    public String decision() {
        return decisive.decision();
    }

    @Override
    public String reason() {
        return decisive.reason();
    }

    @Override
    public String remedy() {
        return decisive.remedy();
    }

    @Override
    public Optional<Duration> cpuTime() {
        return cpu.map(Assessment::timeOf);
    }

    @Override
    public List<Candidate> candidates() {
        return List.copyOf(devices);
    }

    /** The reason with its remedy, as a route gives them. */
    public String sentence() {
        return remedy().isEmpty() ? reason() : reason() + "; " + remedy();
    }

    public boolean skipsDeoptedDevice() {
        return devices.stream().anyMatch(device -> device.verdict() == Decision.DEOPTED);
    }

    /** The time of the best site after the decisive one. */
    public double runnerUpNanos() {
        return devices.stream()
                .filter(device -> device.wins() && !device.equals(decisive))
                .mapToDouble(Assessment::nanos)
                .reduce(cpu.map(Estimate::nanos).orElse(Double.POSITIVE_INFINITY), Math::min);
    }
}
