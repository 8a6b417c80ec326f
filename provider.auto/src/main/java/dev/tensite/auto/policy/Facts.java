package dev.tensite.auto.policy;

import dev.tensite.Deopt;
import dev.tensite.Health;
import dev.tensite.auto.profile.Profile;
import dev.tensite.core.evidence.Estimate;
import dev.tensite.core.evidence.Marks;
import dev.tensite.site.SiteCard;
import java.time.Instant;
import java.util.Optional;

/**
 * What is known of one site with regard to one program.
 *
 * @param lagging whether a call that was given up still occupies the device
 * @param profile the newest stored one, whether or not it still applies
 */
public record Facts(
        SiteCard card,
        Health health,
        boolean lagging,
        Optional<Deopt> deopt,
        Optional<String> declined,
        Optional<Marks.Cooling> cooling,
        Optional<Estimate> history,
        Optional<Profile> profile,
        Optional<Instant> swappedInAt) {}
