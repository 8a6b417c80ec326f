package dev.tensite.admin;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Where the programs of one structure key would run, and why. */
@ProviderType
public interface Explanation {
    long fingerprint();

    int sizeClass();

    /** The site that would answer. */
    String site();

    /** As in {@link dev.tensite.Route.Leg#decision()}. */
    String decision();

    String reason();

    /** What an operator can do about it; empty if nothing needs doing. */
    String remedy();

    /** The time that the CPU is expected to take, if there is evidence. */
    Optional<Duration> cpuTime();

    /** Every site other than the CPU, by name. */
    List<Candidate> candidates();

    /** How one device compares with the CPU. */
    @ProviderType
    interface Candidate {
        String site();

        String decision();

        String reason();

        String remedy();

        /** The time that the device is expected to take, transfers included, if there is evidence. */
        Optional<Duration> time();
    }
}
