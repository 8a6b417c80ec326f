package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.LoadOptions;
import dev.tensite.SiteStatus;
import dev.tensite.admin.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    @Option(
            names = "--telemetry",
            paramLabel = "DIR",
            order = 14,
            description = "Records which kernels run, and writes the records there at the end.")
    @Nullable
    Path telemetry;

    /** Configures the runtime, and returns the options with which to load models. */
    LoadOptions apply(Host host) {
        prepare(host);
        return loadOptions(host);
    }

    void prepare(Host host) {
        if (threads != null && !host.isShell()) {
            settings.put("threads", threads.toString());
        }
        if (telemetry != null) {
            settings.putIfAbsent("telemetry", "coarse");
        }
        configure(host);
        if (telemetry != null) {
            flushAtEnd(host, telemetry);
        }
    }

    private static void flushAtEnd(Host host, Path folder) {
        // A folder that cannot take the records should be found out before the work, not after it.
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new BadRequestException("--telemetry needs a folder, and " + folder + " cannot be one: " + e, e);
        }
        if (!Files.isWritable(folder)) {
            throw new BadRequestException("--telemetry cannot write to " + folder + "; name another folder");
        }
        Telemetry records = host.runtime().service(Telemetry.class);
        host.atEnd(() -> records.flushTo(folder));
    }

    LoadOptions loadOptions(Host host) {
        List<String> names =
                host.runtime().sites().stream().map(SiteStatus::name).toList();
        if (!site.equals(AUTO) && !names.contains(site)) {
            throw new BadRequestException("there is no site \"" + site + "\"; choose " + AUTO + " or one of " + names
                    + ", or add a site with " + (host.isShell() ? "`install`" : "--bundle"));
        }
        LoadOptions.Builder options = LoadOptions.builder().site(site);
        if (threads != null && host.isShell()) {
            // The pool belongs to everyone who uses the runtime, so only this model is capped.
            options.threads(threads);
        }
        return options.build();
    }
}
