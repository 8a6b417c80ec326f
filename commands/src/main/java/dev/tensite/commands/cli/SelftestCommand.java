package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.commands.describe.SelftestReport;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteCheck;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.CallContext;
import dev.tensite.site.TensorExecutor;
import dev.tensite.site.WarmUp;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "selftest", description = "Checks a site against the reference interpreter.")
final class SelftestCommand extends ReportingCommand {
    private static final Duration WARM_UP_PATIENCE = Duration.ofMinutes(2);

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Option(names = "--only", paramLabel = "REGEX", order = 1, description = "Only the cases whose names this finds.")
    Pattern only = Pattern.compile("");

    @Override
    public Integer call() throws InterruptedException {
        Host host = root.host();
        String site = compute.apply(host).site();
        SiteRegistry registry = host.service(SiteRegistry.class);
        // Auto has no kernels of its own; the CPU's are what it falls back on and verifies with.
        Generation generation =
                registry.lease(site.equals(SiteRegistry.AUTO) ? SiteRegistry.CPU : site, CallContext.unobserved());
        try {
            generation.requireReady();
            SiteCheck.Outcome outcome = check(generation.executor(), host.service(SiteCheck.class));
            if (outcome.passed() == 0
                    && outcome.failed().isEmpty()
                    && outcome.declined().isEmpty()) {
                throw new BadRequestException("no case has \"" + only + "\" in its name; try conv or matmul");
            }
            print(SelftestReport.of(generation.status(), outcome));
            return outcome.conforms() ? RootCommand.DONE : RootCommand.FAILED;
        } finally {
            generation.release();
        }
    }

    /** A site that warms up has two sets of kernels, and both answer calls. */
    private SiteCheck.Outcome check(TensorExecutor site, SiteCheck table) throws InterruptedException {
        SiteCheck.Outcome first = table.check(site, only.asPredicate());
        Optional<WarmUp> warmUp = site.capability(WarmUp.class);
        if (warmUp.isEmpty() || !first.conforms()) {
            return first;
        }
        if (!warmUp.get().awaitWarm(WARM_UP_PATIENCE)) {
            root.note("the site did not warm up, so its fastest kernels are not checked");
        }
        return table.check(site, only.asPredicate());
    }
}
