package dev.tensite.shell.scope;

import dev.tensite.BadRequestException;
import dev.tensite.admin.Installer;
import dev.tensite.commands.cli.ReportingCommand;
import dev.tensite.commands.report.Report;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change sites, all through the installer. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SiteCommands {
    private SiteCommands() {}

    abstract static class Installing extends ReportingCommand {
        final Installer installer() {
            return host().runtime().service(Installer.class);
        }
    }

    abstract static class Named extends Installing {
        @Parameters(paramLabel = "SITE", description = "A site's name, or a bundle's symbolic name.")
        String name;
    }

    @Command(
            name = "install",
            description = {
                "Checks a site's jar, and lets it take over without losing a call.",
                "Its code runs with the rights of the runtime's process. `felix:install` checks nothing."
            })
    static final class Install extends Installing {
        @Parameters(paramLabel = "JAR", description = "A bundle's file, or its file: URL.")
        String jar;

        @Option(names = "--stage", description = "Stops after the checks, until `promote` or `drop`.")
        boolean stage;

        @Override
        public Integer call() {
            Path file = host().resolve(file());
            return print(
                    stage
                            ? InstallationReport.staged(installer().stage(file))
                            : InstallationReport.serving(installer().install(file)));
        }

        private Path file() {
            try {
                return jar.startsWith("file:/") ? Path.of(URI.create(jar)) : Path.of(jar.replaceFirst("^file:", ""));
            } catch (IllegalArgumentException e) {
                throw new BadRequestException(jar + " names no local file: " + e.getMessage(), e);
            }
        }
    }

    @Command(name = "staged", description = "Lists the candidates that wait for `promote` or `drop`.")
    static final class Staged extends Installing {
        record Candidates(List<InstallationReport> staged) implements Report {
            @Override
            public List<String> lines() {
                return staged.isEmpty()
                        ? List.of("No candidate is staged.")
                        : staged.stream().flatMap(each -> each.lines().stream()).toList();
            }
        }

        @Override
        public Integer call() {
            return print(new Candidates(installer().staged().stream()
                    .map(InstallationReport::staged)
                    .toList()));
        }
    }

    @Command(name = "promote", description = "Lets a staged candidate serve.")
    static final class Promote extends Named {
        @Override
        public Integer call() {
            return print(InstallationReport.serving(installer().promote(name)));
        }
    }

    @Command(name = "drop", description = "Uninstalls a staged candidate.")
    static final class Drop extends Named {
        @Override
        public Integer call() {
            installer().drop(name);
            return print(new Done("Dropped the candidate for " + name + "."));
        }
    }

    @Command(name = "rollback", description = "Goes back to the jar that served before.")
    static final class RollBack extends Named {
        @Override
        public Integer call() {
            return print(InstallationReport.serving(installer().rollBack(name)));
        }
    }

    @Command(name = "remove", description = "Drains a site and uninstalls its bundle.")
    static final class Remove extends Named {
        @Override
        public Integer call() {
            installer().remove(name);
            return print(new Done("Removed " + name + "."));
        }
    }

    @Command(
            name = "recompile",
            description = "Starts a new generation of a site, without its deopts and measurements.")
    static final class Recompile extends Installing {
        @Parameters(paramLabel = "SITE", description = "A site's name.")
        String site;

        @Override
        public Integer call() {
            return print(InstallationReport.serving(installer().recompile(site)));
        }
    }
}
