package dev.tensite.core.sites;

import dev.tensite.program.Program;
import dev.tensite.site.PrepareOptions;

/**
 * A traced program with the bounds that it runs under. Generations key their executables by its identity, and close
 * them when the last hold on it is released.
 */
public final class Job {
    private final Program program;
    private final PrepareOptions options;
    private final Holds holds;

    public Job(Program program, PrepareOptions options, SiteRegistry registry) {
        this.program = program;
        this.options = options;
        this.holds = new Holds(() -> registry.forget(this));
    }

    /** The program as traced, before any site's rewrites. */
    public Program program() {
        return program;
    }

    public PrepareOptions options() {
        return options;
    }

    public Holds holds() {
        return holds;
    }
}
