package dev.tensite.auto.policy;

import dev.tensite.auto.profile.Prediction;
import dev.tensite.auto.profile.Profile;
import dev.tensite.core.evidence.Estimate;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.SiteCard;
import java.time.Instant;

/** How long a site would take for a program, or why that is not known. */
sealed interface Timing {
    /** An estimate and where it comes from, as in "median of 9". */
    record Known(Estimate estimate, String source) implements Timing {
        @Override
        public String toString() {
            return Durations.brief(estimate.nanos()) + " (" + source + ")";
        }
    }

    record Unknown(Decision decision, String cause) implements Timing {}

    /** History overrides what a profile has measured of the program, and that overrides what it predicts. */
    static Timing of(Facts site, Program program, Instant now) {
        Estimate history = site.history().orElse(null);
        if (history != null && history.samples() >= Policy.MIN_SAMPLES) {
            return new Known(history, "median of " + history.samples());
        }
        String name = site.card().name();
        Timing profiled = site.profile()
                .map(profile -> profiled(profile, site, program, now))
                .orElseGet(() -> new Unknown(Decision.ABSENT, name + " has no profile and is not measured yet"));
        if (history != null && profiled instanceof Unknown) {
            return new Unknown(
                    Decision.INCONCLUSIVE,
                    name + " has " + history.samples() + " of the " + Policy.MIN_SAMPLES + " samples needed");
        }
        return profiled;
    }

    private static Timing profiled(Profile profile, Facts site, Program program, Instant now) {
        SiteCard card = site.card();
        String subject = "the profile of " + card.name();
        DeviceIdentity measured = profile.identity();
        if (!measured.equals(card.device())) {
            return new Unknown(Decision.INCOMPATIBLE, subject + " is for " + measured + ", not " + card.device());
        }
        String revision = profile.provenance().revision();
        if (!revision.equals(card.revision())) {
            return new Unknown(Decision.STALE, subject + " is for revision " + revision + ", not " + card.revision());
        }
        if (site.swappedInAt().filter(profile.time()::isBefore).isPresent()) {
            return new Unknown(Decision.STALE, subject + " is from before the site was swapped");
        }
        if (!Profile.isFresh(profile.provenance().measuredAt(), now)) {
            return new Unknown(
                    Decision.STALE,
                    subject + " is from " + profile.provenance().measuredAt() + ", and counts for "
                            + Profile.SHELF_LIFE.toDays() + " days");
        }
        return profile.measured(program, now)
                .<Timing>map(estimate -> new Known(estimate, "stored median of " + estimate.samples()))
                .or(() -> Prediction.of(profile, program).map(estimate -> new Known(estimate, "predicted")))
                .orElseGet(() -> new Unknown(Decision.INCONCLUSIVE, subject + " lacks samples that this work needs"));
    }
}
