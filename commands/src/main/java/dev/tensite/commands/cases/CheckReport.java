package dev.tensite.commands.cases;

import dev.tensite.commands.report.Report;
import java.util.List;

/** The verdicts on all cases, with their totals. */
public record CheckReport(long passed, long failed, long unsupported, List<Verdict> cases) implements Report {
    public static CheckReport of(List<Verdict> cases) {
        return new CheckReport(
                count(cases, Verdict.Status.PASS),
                count(cases, Verdict.Status.FAIL),
                count(cases, Verdict.Status.UNSUPPORTED),
                List.copyOf(cases));
    }

    private static long count(List<Verdict> cases, Verdict.Status status) {
        return cases.stream().filter(verdict -> verdict.status() == status).count();
    }

    public boolean allPassed() {
        return passed == cases.size();
    }

    public String totals() {
        return passed + " passed, " + failed + " failed, " + unsupported + " unsupported";
    }

    @Override
    public List<String> lines() {
        return cases.stream().map(Verdict::line).toList();
    }
}
