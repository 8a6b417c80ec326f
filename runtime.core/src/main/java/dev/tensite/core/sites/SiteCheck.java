package dev.tensite.core.sites;

import dev.tensite.site.TensorExecutor;
import java.util.List;
import java.util.function.Predicate;

/** A service that holds a site to the reference interpreter. The testkit bundle, which builds on this one, has it. */
@FunctionalInterface
public interface SiteCheck {
    /** Each line is the name of a case and what happened in it. A declined case has neither passed nor failed. */
    record Outcome(int passed, List<String> declined, List<String> failed) {
        /** True if the site ran something, and got all that it ran right. */
        public boolean conforms() {
            return passed > 0 && failed.isEmpty();
        }
    }

    /** Runs, on the calling thread, the cases whose names pass the test. */
    Outcome check(TensorExecutor site, Predicate<String> names);

    /** Has a site run those cases, so that it gets their kernels ready. Whether it is right need not be looked at. */
    default void exercise(TensorExecutor site, Predicate<String> names) {
        Outcome _ = check(site, names);
    }
}
