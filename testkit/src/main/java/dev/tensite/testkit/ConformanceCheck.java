package dev.tensite.testkit;

import dev.tensite.core.sites.SiteCheck;
import dev.tensite.site.TensorExecutor;
import java.util.List;
import java.util.function.Predicate;
import org.osgi.service.component.annotations.Component;

/** Offers the table to the runtime's core, which cannot import it. */
@Component
public final class ConformanceCheck implements SiteCheck {
    @Override
    public Outcome check(TensorExecutor site, Predicate<String> names) {
        Report report = Conformance.of(site).only(names).run();
        return new Outcome(report.passed(), lines(report.declined()), lines(report.failed()));
    }

    @Override
    public void exercise(TensorExecutor site, Predicate<String> names) {
        Conformance.of(site).only(names).exercise();
    }

    private static List<String> lines(List<Report.Finding> findings) {
        return findings.stream().map(Report.Finding::toString).toList();
    }
}
