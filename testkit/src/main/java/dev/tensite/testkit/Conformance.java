package dev.tensite.testkit;

import dev.tensite.UnsupportedException;
import dev.tensite.site.CallContext;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.TensorExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Runs the table on a site. Each case is lowered to the operations on the site's card, prepared once, and run on
 * inputs A, B and A again. A site whose kernels change as it warms up should be checked both before and after.
 */
public final class Conformance {
    private static final long DEFAULT_SEED = 1;

    private final TensorExecutor site;
    private final long seed;
    private final PrepareOptions options;
    private final Predicate<String> chosen;

    private Conformance(TensorExecutor site, long seed, PrepareOptions options, Predicate<String> chosen) {
        this.site = site;
        this.seed = seed;
        this.options = options;
        this.chosen = chosen;
    }

    public static Conformance of(TensorExecutor site) {
        return new Conformance(site, DEFAULT_SEED, PrepareOptions.defaults(), _ -> true);
    }

    /** The seed and a case's name decide its data, so a case fails alone as it did among the others. */
    public Conformance withSeed(long other) {
        return new Conformance(site, other, options, chosen);
    }

    public Conformance withOptions(PrepareOptions other) {
        return new Conformance(site, seed, other, chosen);
    }

    /** Keeps the cases whose names, such as {@code conv/depthwise float32}, pass the test. */
    public Conformance only(Predicate<String> names) {
        return new Conformance(site, seed, options, chosen.and(names));
    }

    /** Runs each case once without asking the reference. What fails here is left for {@link #run} to report. */
    void exercise() {
        for (Case entry : Table.cases()) {
            if (chosen.test(entry.name())) {
                try {
                    new Trial(entry, seed).exercise(site, options);
                } catch (RuntimeException _) {
                    CallContext.unobserved().checkpoint();
                }
            }
        }
    }

    /** Whatever the site throws is a finding of the report; only interruption ends the run early. */
    public Report run() {
        int passed = 0;
        List<Report.Finding> declined = new ArrayList<>();
        List<Report.Finding> failed = new ArrayList<>();
        for (Case entry : Table.cases()) {
            if (!chosen.test(entry.name())) {
                continue;
            }
            Trial trial = new Trial(entry, seed);
            try {
                trial.holdTo(site, options);
                passed++;
            } catch (UnsupportedException e) {
                declined.add(new Report.Finding(entry.name(), String.valueOf(e.getMessage())));
            } catch (RuntimeException e) {
                CallContext.unobserved().checkpoint();
                String detail = e instanceof Trial.Mismatch ? String.valueOf(e.getMessage()) : "the site threw " + e;
                failed.add(new Report.Finding(entry.name(), detail));
            }
        }
        return new Report(site.card().name(), seed, passed, List.copyOf(declined), List.copyOf(failed));
    }
}
