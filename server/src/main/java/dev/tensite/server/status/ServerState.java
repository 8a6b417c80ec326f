package dev.tensite.server.status;

import dev.tensite.TensorRuntime;
import dev.tensite.commands.cli.Server;
import dev.tensite.server.limits.Admission;
import dev.tensite.server.limits.MemoryBudget;
import dev.tensite.server.models.Repository;
import java.time.Instant;
import java.util.List;

/** The live parts of one server, which requests change and the page and the metrics read. */
public record ServerState(
        String version,
        Instant started,
        Server.Limits limits,
        TensorRuntime runtime,
        Repository repository,
        Readiness readiness,
        Admission admission,
        MemoryBudget memory,
        Traffic traffic,
        Events events) {

    /** Why the server is not ready; empty if it is. */
    public List<String> obstacles() {
        return readiness.obstacles(repository.catalog());
    }
}
