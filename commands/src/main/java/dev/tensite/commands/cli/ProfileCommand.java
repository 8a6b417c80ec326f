package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.admin.ProfileOptions;
import dev.tensite.admin.Routing;
import dev.tensite.admin.SiteProfile;
import dev.tensite.commands.describe.ProfileReport;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Progress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "profile", description = "Times every site, and a model if one is given, and stores the profiles.")
final class ProfileCommand extends ReportingCommand {
    private static final int MAX_SECONDS = 3600;

    @ArgGroup(exclusive = false)
    @Nullable
    CallOptions call;

    @Option(
            names = "--seconds",
            paramLabel = "S",
            order = 2,
            description = "The most time for each site, and again for the model (default: 5).")
    double seconds = 5;

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() {
        if (!(seconds > 0 && seconds <= MAX_SECONDS)) {
            throw new BadRequestException(
                    "--seconds is " + Figures.brief(seconds) + " but must be above 0 and at most " + MAX_SECONDS);
        }
        ProfileOptions options = ProfileOptions.defaults()
                .withSite(compute.site)
                .withTimePerSite(Duration.ofNanos((long) Math.ceil(seconds * 1e9)));
        if (call == null) {
            compute.apply(root.host());
            return profile(options);
        }
        try (OpenModel open = call.open(root.host(), compute)) {
            return profile(options.withCall(open.model(), call.inputs(open.model(), root::note)));
        }
    }

    private int profile(ProfileOptions options) {
        List<SiteProfile> profiles;
        try (Progress progress = new Progress("profiling", root.err())) {
            profiles = root.host().runtime().service(Routing.class).profile(options.withProgress(progress::show));
        }
        return print(ProfileReport.of(profiles));
    }
}
