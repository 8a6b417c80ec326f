package dev.tensite.cuda.lowering;

import dev.tensite.UnsupportedException;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.program.Program;
import dev.tensite.site.Support;
import java.util.Set;

/** Plans programs for a device with a given number of multiprocessors. */
public record Planner(int multiprocessors) {
    /** What the site's card lists. */
    public static final Set<String> OPERATIONS = Set.of();

    public Support supports(Program program) {
        return Support.byOperations(program, OPERATIONS);
    }

    /** Plans a program that is {@linkplain #supports supported}. */
    public Plan plan(Program program) {
        throw new UnsupportedException(supports(program).toString());
    }
}
