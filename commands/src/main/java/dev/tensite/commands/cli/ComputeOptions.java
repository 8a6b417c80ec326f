package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.LoadOptions;
import dev.tensite.SiteStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that computes. */
final class ComputeOptions extends RuntimeOptions {
    private static final String AUTO = "auto";

    @Option(names = "--site", paramLabel = "NAME", order = 10, description = "Where to compute (default: auto).")
    String site = AUTO;

    @Option(
            names = "--threads",
            paramLabel = "N",
            order = 11,
            description = "The threads to compute on (default: one for each processor).")
    @Nullable
    Integer threads;

    /** Configures the runtime, and returns the options with which to load models. */
    LoadOptions apply(Host host) {
        if (threads != null) {
            settings.put("threads", threads.toString());
        }
        configure(host);
        List<String> names =
                host.runtime().sites().stream().map(SiteStatus::name).toList();
        if (!site.equals(AUTO) && !names.contains(site)) {
            throw new BadRequestException("there is no site \"" + site + "\"; choose " + AUTO + " or one of " + names
                    + ", or add a site with --bundle");
        }
        return LoadOptions.builder().site(site).build();
    }
}
