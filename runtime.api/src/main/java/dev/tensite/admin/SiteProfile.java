package dev.tensite.admin;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** What was measured of one site, and where it is stored. */
@ProviderType
public interface SiteProfile {
    String site();

    /** False if the times are modeled or emulated. */
    boolean isPhysical();

    /** The stored profile, which also has the device's identity, limits and sensor readings. */
    Path file();

    List<Sample> samples();

    /** The median time of one piece of work. */
    @ProviderType
    interface Sample {
        /**
         * One of {@code launch}, {@code upload}, {@code download}, {@code elementwise}, {@code reduction}, {@code
         * matmul} and, for a program of a model, {@code program}. Later releases may add more.
         */
        String kind();

        /** Kernels for a launch, bytes for a transfer, and otherwise scalar operations. */
        long size();

        Duration time();

        int runs();
    }
}
