package dev.tensite.auto.route;

import dev.tensite.TensiteException;
import dev.tensite.auto.policy.Failure;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;

/** Tells the operator of devices' failures, at most once in a while for each kind. */
final class FallbackLog {
    private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();
    private static final int MAX_LINE = 2000;

    private record Quiet(long until, long withheld) {}

    private final Chooser chooser;
    private final Clocks clocks;
    private final Consumer<String> lines;
    private final Map<Failure, Quiet> quiet = new EnumMap<>(Failure.class);

    FallbackLog(Chooser chooser, Clocks clocks, Consumer<String> lines) {
        this.chooser = chooser;
        this.clocks = clocks;
        this.lines = lines;
    }

    synchronized void note(String site, TensiteException error, String outcome) {
        if (!chooser.rules().logFallbacks()) {
            return;
        }
        Failure failure = Failure.of(error);
        long now = clocks.now();
        Quiet before = quiet.getOrDefault(failure, new Quiet(now, 0));
        if (now - before.until() < 0) {
            quiet.put(failure, new Quiet(before.until(), before.withheld() + 1));
            return;
        }
        quiet.put(failure, new Quiet(now + QUIET_NANOS, 0));
        String more = before.withheld() == 0 ? "" : " (and " + before.withheld() + " more since the last such line)";
        String line = "Site " + site + ": " + failure.key() + ", " + outcome + more + ": " + error.getMessage();
        lines.accept(line.substring(0, Math.min(line.length(), MAX_LINE)));
    }
}
