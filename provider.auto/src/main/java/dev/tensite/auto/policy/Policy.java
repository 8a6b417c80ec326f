package dev.tensite.auto.policy;

import dev.tensite.Deopt;
import dev.tensite.Health;
import dev.tensite.core.evidence.Estimate;
import dev.tensite.core.evidence.Marks;
import dev.tensite.core.evidence.StructureKey;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.program.Program;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Picks a site for a program. The CPU answers unless there is evidence that a device is clearly faster. */
public final class Policy {
    /** Fewer measurements than this are no evidence. */
    public static final int MIN_SAMPLES = 3;

    private static final Assessment NO_DEVICE = new Assessment(
            SiteRegistry.CPU,
            Decision.ABSENT,
            "no device is installed, so the CPU answers",
            "",
            Optional.empty(),
            false);

    private static final Comparator<Assessment> MOST_TELLING_FIRST = Comparator.comparing(Assessment::verdict)
            .thenComparingDouble(Assessment::nanos)
            .thenComparing(assessment -> assessment.remedy().isEmpty());

    private Policy() {}

    /** Decides for one program. There are no facts of the CPU for the moment in which its bundle is updated. */
    public static Verdict decide(Program program, Optional<Facts> cpu, List<Facts> devices, Rules rules, Instant now) {
        Timing onCpu = cpu.map(facts -> Timing.of(facts, program, now))
                .orElseGet(() -> new Timing.Unknown(Decision.INCONCLUSIVE, "the CPU site is away"));
        List<Assessment> assessments = devices.stream()
                .map(device -> obstacle(device, rules)
                        .orElseGet(() -> compare(device, Timing.of(device, program, now), onCpu, rules)))
                .toList();
        return new Verdict(
                StructureKey.of(program),
                assessments.stream().min(MOST_TELLING_FIRST).orElse(NO_DEVICE),
                estimateOf(onCpu),
                assessments);
    }

    private static Optional<Assessment> obstacle(Facts device, Rules rules) {
        String name = device.card().name();
        Health health = device.health();
        if (!health.isReady()) {
            String remedy = health.restartNeeded() ? "restart the process" : "restore or replace the site";
            String reason = name + " is " + health.state() + ": " + health.detail();
            return barred(name, Decision.ABSENT, reason, health.isAbsent() ? "" : remedy);
        }
        if (device.deopt().isPresent()) {
            Deopt deopt = device.deopt().get();
            String reason = name + " is barred from this program by " + deopt.reason() + ": " + deopt.detail();
            return barred(name, Decision.DEOPTED, reason, "recompile or replace the site, or clear its deopts");
        }
        if (device.declined().isPresent()) {
            return barred(name, Decision.UNSUPPORTED, device.declined().get(), "");
        }
        if (!device.card().device().isPhysical() && !rules.acceptNonPhysical()) {
            String reason = name + " is modeled or emulated, so its times say nothing about hardware";
            return barred(name, Decision.NON_PHYSICAL, reason, "set accept_non_physical=on to route to it");
        }
        if (device.lagging()) {
            return barred(name, Decision.COOLING_DOWN, name + " is still busy with a call that was given up", "");
        }
        if (device.cooling().isPresent() && !runsHalved(device, rules)) {
            String remedy = "use smaller inputs" + (rules.reducePrecision() ? "" : ", or set reduce_precision=on");
            return barred(name, Decision.COOLING_DOWN, outOfMemory(name), remedy);
        }
        return Optional.empty();
    }

    private static boolean runsHalved(Facts device, Rules rules) {
        return rules.reducePrecision()
                && device.cooling().filter(Marks.Cooling::fitsHalved).isPresent();
    }

    private static String outOfMemory(String name) {
        return name + " recently ran out of memory on work of this size";
    }

    /** The reason for a result that a device computed in reduced precision. */
    public static String halved(String name) {
        return outOfMemory(name) + ", so it computes in float16";
    }

    private static Optional<Assessment> barred(String site, Decision decision, String reason, String remedy) {
        return Optional.of(new Assessment(site, decision, reason, remedy, Optional.empty(), false));
    }

    private static Assessment compare(Facts facts, Timing onDevice, Timing onCpu, Rules rules) {
        String name = facts.card().name();
        Optional<Estimate> estimate = estimateOf(onDevice);
        boolean eligible = facts.cooling().isEmpty();
        if (!(onDevice instanceof Timing.Known device && onCpu instanceof Timing.Known cpu)) {
            Timing.Unknown gap = (Timing.Unknown) (onDevice instanceof Timing.Unknown ? onDevice : onCpu);
            String remedy = "run `tensite profile`" + (rules.trialShare() > 0 ? ", or wait for trial runs" : "");
            return new Assessment(name, gap.decision(), gap.cause(), remedy, estimate, eligible);
        }
        String figures = name + " takes " + device + " and the CPU " + cpu;
        double saving = cpu.estimate().nanos() - device.estimate().nanos();
        double noise = cpu.estimate().noise() + device.estimate().noise();
        if (Math.abs(saving) <= noise) {
            String reason = figures + ", which is within the noise of " + Durations.brief(noise);
            return new Assessment(name, Decision.INCONCLUSIVE, reason, "", estimate, eligible);
        }
        if (saving < 0) {
            return new Assessment(name, Decision.CPU_FASTER, figures, "", estimate, eligible);
        }
        if (saving <= rules.margin() * cpu.estimate().nanos()) {
            String reason = figures + ", which is within the margin of " + Math.round(rules.margin() * 100) + "%";
            return new Assessment(
                    name, Decision.INCONCLUSIVE, reason, "lower route_margin_percent", estimate, eligible);
        }
        return runsHalved(facts, rules)
                ? new Assessment(name, Decision.REDUCED_PRECISION, halved(name), "", estimate, eligible)
                : new Assessment(name, Decision.DEVICE, figures, "", estimate, eligible);
    }

    private static Optional<Estimate> estimateOf(Timing timing) {
        return timing instanceof Timing.Known known ? Optional.of(known.estimate()) : Optional.empty();
    }
}
