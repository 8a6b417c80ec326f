package dev.tensite.commands.cli;

import dev.tensite.LoadOptions;
import dev.tensite.admin.Control;
import dev.tensite.admin.Installer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of commands that keep a runtime running. */
final class ServiceOptions {
    @Option(
            names = "--deploy",
            paramLabel = "DIR",
            order = 8,
            description = "Installs, swaps and removes bundles as their jars come, change and go in a folder.")
    @Nullable
    Path deploy;

    @Option(
            names = "--control",
            paramLabel = "SOCKET",
            order = 9,
            description = "Offers the shell to `shell --connect`, on a Unix socket that only this user can open.")
    @Nullable
    Path control;

    /** Configures the runtime, starts what was asked for until the command ends, and returns how to load models. */
    LoadOptions start(Host host, ComputeOptions compute) {
        compute.prepare(host);
        if (deploy != null) {
            host.atEnd(host.runtime().service(Installer.class).watch(deploy)::close);
        }
        // Only now, since the site may be one of the deployed.
        LoadOptions options = compute.loadOptions(host);
        if (control != null) {
            host.atEnd(host.require("shell", Control.class).open(control)::close);
        }
        return options;
    }
}
