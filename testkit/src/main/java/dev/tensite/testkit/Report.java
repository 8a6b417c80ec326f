package dev.tensite.testkit;

import java.util.List;
import java.util.StringJoiner;

/** How a site fared. A case that it declined has neither passed nor failed. */
public record Report(String site, long seed, int passed, List<Finding> declined, List<Finding> failed) {
    private static final int MAX_LISTED = 40;

    /** The name of a case, and what happened in it. */
    public record Finding(String name, String detail) {
        @Override
        public String toString() {
            return name + ": " + detail;
        }
    }

    /** True if the site ran something, and got all that it ran right. */
    public boolean conforms() {
        return passed > 0 && failed.isEmpty();
    }

    /** The counts, and then a line for each of the first failures. */
    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner("\n");
        lines.add(site + ": " + passed + " passed, " + failed.size() + " failed, " + declined.size()
                + " declined, with seed " + seed);
        failed.stream().limit(MAX_LISTED).forEach(finding -> lines.add("  " + finding));
        return lines.toString();
    }
}
