package dev.tensite.admin;

import dev.tensite.SiteStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** What the checks of a bundle found. It is a snapshot, and its {@code toString} is a summary for people. */
@ProviderType
public interface Installation {
    /** The bundle's symbolic name. */
    String bundle();

    String version();

    /** Empty for a library. */
    List<Site> sites();

    /** One site that has passed its checks. An absent one has had none. */
    @ProviderType
    interface Site {
        SiteStatus status();

        /** The generation that served this site's name during the checks. */
        Optional<SiteStatus> previous();

        /** How many cases of the conformance table agreed with the reference interpreter. */
        int casesPassed();

        /** How many cases the site said that it cannot run. */
        int casesDeclined();

        /** How many programs of loaded models are ready to run on it. */
        int programsPrepared();

        List<Comparison> comparisons();
    }

    /** The new generation beside another, on the inputs of one recent call. */
    @ProviderType
    interface Comparison {
        /** The model, and the types of the inputs. */
        String program();

        /** What it was compared with: the old generation or, where that is not healthy, the CPU or the reference. */
        String baseline();

        /** The largest difference in any output, as a share of the largest magnitude in that output. */
        double error();

        /** The median of a few runs, among live traffic. */
        Duration time();

        Duration baselineTime();
    }
}
