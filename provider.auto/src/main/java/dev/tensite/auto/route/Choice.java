package dev.tensite.auto.route;

import dev.tensite.auto.policy.Verdict;
import dev.tensite.core.evidence.Track;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Leg;
import org.jspecify.annotations.Nullable;

/**
 * A verdict that calls may follow for a moment. It names its site instead of holding it, so it pins none.
 *
 * @param leg who answers and why
 * @param track where that site's latency goes; null while no device could use the figure
 * @param stamp changes with everything that outdates a choice at once
 * @param until when it must be made again
 */
record Choice(Verdict verdict, Leg leg, @Nullable Track track, boolean skipsDeoptedDevice, long stamp, long until) {

    /** The leg for the generation that was leased, which is another one if a swap came in between. */
    Leg legOn(Generation site) {
        return site.number() == leg.generation() ? leg : site.leg(leg.decision(), leg.reason());
    }
}
