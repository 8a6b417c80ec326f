package dev.tensite.commands.report;

import dev.tensite.Route;
import java.util.List;

/** A site that answered part of a call, and why it was chosen. */
public record Leg(String site, String revision, long generation, String decision, String reason) {
    public static List<Leg> of(Route route) {
        return route.legs().stream()
                .map(leg -> new Leg(leg.site(), leg.revision(), leg.generation(), leg.decision(), leg.reason()))
                .toList();
    }

    /** Adds a row for each distinct leg. */
    public static Table describe(List<Leg> route, Table table) {
        route.stream().distinct().forEach(leg -> table.row("site", leg.site).row("reason", leg.reason));
        return table;
    }
}
