package dev.tensite.core.sites;

import dev.tensite.Route;

/** Who answered a program, and why. It is all text, so a result pins no site. */
public record Leg(String site, String revision, long generation, String decision, String reason) implements Route.Leg {
    @Override
    public String toString() {
        return site + " (revision " + revision + ", generation " + generation + "): " + reason;
    }
}
