package dev.tensite.auto.route;

import dev.tensite.auto.policy.Facts;
import dev.tensite.auto.policy.Policy;
import dev.tensite.auto.policy.Rules;
import dev.tensite.auto.policy.Verdict;
import dev.tensite.auto.profile.Profiles;
import dev.tensite.core.evidence.Track;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Leg;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.program.Program;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers the facts for the policy, and remembers its verdicts briefly so that a warm call does not pay for them. */
public final class Chooser {
    private static final long LIFE_NANOS = Duration.ofMillis(20).toNanos();
    private static final int SLOTS = 1024;

    private final SiteRegistry registry;
    private final Profiles profiles;
    private final Clocks clocks;
    private final AtomicReferenceArray<@Nullable Choice> choices = new AtomicReferenceArray<>(SLOTS);
    private final AtomicLong reconsiderations = new AtomicLong();
    private volatile @Nullable Choice withoutDevices;
    private volatile Rules rules = Rules.of(Map.of());

    public Chooser(SiteRegistry registry, Profiles profiles, Clocks clocks) {
        this.registry = registry;
        this.profiles = profiles;
        this.clocks = clocks;
    }

    Rules rules() {
        return rules;
    }

    public void follow(Rules changed) {
        rules = changed;
        reconsider();
    }

    /** Outdates every choice. */
    public void reconsider() {
        reconsiderations.incrementAndGet();
    }

    /** An absent device may turn up without a new registration. */
    void lookForDevicesAgain() {
        withoutDevices = null;
    }

    /** The choice that still holds for a program, or null. While there is no device, this reads no clock. */
    @Nullable
    Choice recall(Program program) {
        long stamp = stamp();
        Choice choice = withoutDevices;
        if (choice != null && choice.stamp() == stamp) {
            return choice;
        }
        choice = choices.get(slotOf(program));
        boolean holds = choice != null
                && choice.stamp() == stamp
                && choice.verdict().fingerprint() == program.fingerprint()
                && choice.verdict().sizeClass() == program.sizeClass()
                && clocks.now() - choice.until() < 0;
        return holds ? choice : null;
    }

    Choice choose(Program program) {
        long stamp = stamp();
        List<Generation> sites = registry.serving();
        boolean noDevice = sites.stream()
                .filter(Chooser::isDevice)
                .allMatch(device -> device.health().isAbsent());
        Verdict verdict = decide(program, sites, !noDevice);
        Generation site = named(sites, verdict.site()).orElse(null);
        if (site == null) {
            Leg unknown = new Leg(verdict.site(), "", -1, verdict.decision(), verdict.sentence());
            return new Choice(verdict, unknown, null, false, stamp, 0);
        }
        Leg leg = site.leg(verdict.decision(), verdict.sentence());
        if (noDevice) {
            Choice choice = new Choice(verdict, leg, null, false, stamp, 0);
            withoutDevices = choice;
            return choice;
        }
        // Until the CPU has been measured, every call brings news.
        long life = verdict.cpu().isPresent() ? LIFE_NANOS : 0;
        Track track = site.history().track(program);
        Choice choice = new Choice(verdict, leg, track, verdict.skipsDeoptedDevice(), stamp, clocks.now() + life);
        choices.set(slotOf(program), choice);
        return choice;
    }

    void forget(Program program) {
        choices.set(slotOf(program), null);
    }

    /** What would be decided now. It leaves no trace. */
    public Verdict explain(Program program) {
        return decide(program, registry.serving(), true);
    }

    private Verdict decide(Program program, List<Generation> sites, boolean readProfiles) {
        long now = clocks.now();
        Function<Generation, Facts> facts = site -> new Facts(
                site.card(),
                site.health(),
                site.lanes().isLagging(),
                site.deopts().find(program.fingerprint()),
                site.marks().declined(program),
                site.marks().cooling(program, now),
                site.history().estimate(program),
                readProfiles ? profiles.of(site.name()) : Optional.empty(),
                site.swappedInAt());
        return Policy.decide(
                program,
                named(sites, SiteRegistry.CPU).map(facts),
                sites.stream().filter(Chooser::isDevice).map(facts).toList(),
                rules,
                clocks.wall().instant());
    }

    public static boolean isDevice(Generation site) {
        return !site.name().equals(SiteRegistry.CPU) && !site.name().equals(SiteRegistry.AUTO);
    }

    private static Optional<Generation> named(List<Generation> sites, String name) {
        return sites.stream().filter(site -> site.name().equals(name)).findAny();
    }

    /** Both terms only rise, so the sum changes whenever either does. */
    private long stamp() {
        return registry.version() + reconsiderations.get();
    }

    private static int slotOf(Program program) {
        return (Long.hashCode(program.fingerprint()) + program.sizeClass()) & (SLOTS - 1);
    }
}
