package dev.tensite.shell.scope;

import dev.tensite.BadRequestException;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Telemetry;
import dev.tensite.commands.cli.ReportingCommand;
import dev.tensite.commands.report.Report;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "telemetry", description = "Shows or sets the mode of telemetry, or flushes or resets its records.")
final class TelemetryCommand extends ReportingCommand {
    private static final String SETTING = "telemetry";
    private static final List<String> ACTIONS = List.of("off", "coarse", "detailed", "flush", "reset");

    static final class Actions implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return ACTIONS.iterator();
        }
    }

    record Mode(String mode) implements Report {
        @Override
        public List<String> lines() {
            return List.of("Telemetry is " + mode + ".");
        }
    }

    record Written(String folder, int dispatches, int misses, long dropped) implements Report {
        @Override
        public List<String> lines() {
            return List.of("Wrote " + dispatches + " dispatch and " + misses + " miss lines to " + folder
                    + (dropped == 0 ? "." : "; " + dropped + " events were dropped at the bound."));
        }
    }

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            completionCandidates = Actions.class,
            description = "One of ${COMPLETION-CANDIDATES}.")
    @Nullable
    String action;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "DIR",
            description = "Where to flush to (default: the profile's folder).")
    @Nullable
    Path folder;

    @Override
    public Integer call() {
        if ((action != null && !ACTIONS.contains(action)) || (folder != null && !"flush".equals(action))) {
            throw new BadRequestException("telemetry takes off, coarse, detailed, reset, or flush and a folder");
        }
        TensorRuntime runtime = host().runtime();
        Telemetry telemetry = runtime.service(Telemetry.class);
        if ("flush".equals(action)) {
            Telemetry.Flushed flushed = folder == null ? telemetry.flush() : telemetry.flushTo(folder);
            return print(new Written(
                    flushed.folder().toString(), flushed.dispatches(), flushed.misses(), flushed.dropped()));
        }
        if ("reset".equals(action)) {
            telemetry.reset();
            return print(new Done("Dropped the records."));
        }
        if (action != null) {
            runtime.configure(Map.of(SETTING, action));
        }
        return print(new Mode(Objects.requireNonNull(runtime.settings().get(SETTING))));
    }
}
