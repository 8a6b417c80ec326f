package dev.tensite.shell.scope;

import dev.tensite.commands.report.Report;
import java.util.List;

/** The report of a command that changed something and has one sentence to say. */
record Done(String message) implements Report {
    @Override
    public List<String> lines() {
        return List.of(message);
    }
}
