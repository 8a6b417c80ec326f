package dev.tensite.server.status;

import dev.tensite.Deopt;
import dev.tensite.Health;
import dev.tensite.Port;
import dev.tensite.Route;
import dev.tensite.SiteStatus;
import dev.tensite.server.limits.Refusal;
import dev.tensite.server.models.Catalog;
import dev.tensite.server.models.ServedModel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the status page says, as text for its template. A tone is one of the style sheet's {@code good}, {@code
 * warn}, {@code bad} and {@code idle}.
 */
record StatusView(
        String version,
        String uptime,
        String time,
        Badge state,
        List<Notice> notices,
        List<Tile> tiles,
        List<SiteRow> sites,
        List<ModelCard> models,
        List<DeoptRow> deopts,
        String moreDeopts,
        List<EventRow> events) {
    private static final int MAX_ROWS = 50;
    private static final int MAX_PORTS = 12;

    record Badge(String text, String tone) {}

    record Notice(String text, String tone) {}

    record Tile(String label, String value, String detail) {}

    record When(String ago, String exactly) {
        static When of(Instant time, Instant now) {
            return new When(
                    Wording.span(time, now) + " ago",
                    time.truncatedTo(ChronoUnit.SECONDS).toString());
        }
    }

    record SiteRow(
            String name,
            Badge health,
            boolean required,
            String device,
            String cause,
            String revision,
            long generation) {}

    record ModelCard(
            String name,
            Badge state,
            String versions,
            List<String> problems,
            List<Signature> signatures,
            @Nullable Activity activity,
            List<WayRow> ways) {}

    record Signature(String label, List<String> ports) {}

    record Activity(String answered, String failed, String median, String p99, Chart chart) {}

    record WayRow(String site, String decision, String reason, String count, When when) {}

    record DeoptRow(String site, String fingerprint, String reason, String detail, When when) {}

    record EventRow(Badge kind, String text, When when) {}

    static StatusView of(ServerState server, Instant now) {
        Catalog catalog = server.repository().catalog();
        List<SiteStatus> sites = server.runtime().sites();
        List<Deopt> deopts = server.runtime().deopts();
        List<String> obstacles = server.obstacles();
        List<String> warnings = warnings(server, catalog, sites, deopts);
        Badge state = warnings.isEmpty() ? new Badge("Ready", "good") : new Badge("Ready, with warnings", "warn");
        return new StatusView(
                server.version(),
                Wording.span(server.started(), now),
                When.of(now, now).exactly(),
                obstacles.isEmpty() ? state : new Badge("Not ready", "bad"),
                Stream.concat(notices(obstacles, "bad"), notices(warnings, "warn"))
                        .toList(),
                tiles(server, now),
                sites.stream().map(site -> site(site, server.readiness())).toList(),
                catalog.models().keySet().stream()
                        .map(name ->
                                model(name, catalog, server.traffic().of(name).recent(now), now))
                        .toList(),
                deopts.stream().limit(MAX_ROWS).map(deopt -> deopt(deopt, now)).toList(),
                deopts.size() > MAX_ROWS ? Wording.count(deopts.size() - MAX_ROWS) : "",
                server.events().list().stream()
                        .limit(MAX_ROWS)
                        .map(event -> event(event, now))
                        .toList());
    }

    private static Stream<Notice> notices(List<String> texts, String tone) {
        return texts.stream().map(text -> new Notice(Wording.sentence(text), tone));
    }

    private static List<String> warnings(
            ServerState server, Catalog catalog, List<SiteStatus> sites, List<Deopt> deopts) {
        List<String> warnings = new ArrayList<>();
        sites.stream()
                .filter(site -> !site.health().isReady() && !site.health().isAbsent())
                .filter(site -> !server.readiness().requires(site.name()))
                .forEach(site -> warnings.add("site \"" + site.name() + "\" is " + site.health()));
        catalog.entries().stream()
                .filter(entry -> entry.problem() != null)
                .limit(MAX_ROWS)
                .forEach(entry -> warnings.add(entry.id() + " did not load"));
        if (!deopts.isEmpty()) {
            warnings.add(
                    deopts.size() + (deopts.size() == 1 ? " program is" : " programs are") + " barred from a device");
        }
        return warnings;
    }

    private static List<Tile> tiles(ServerState server, Instant now) {
        List<Timeline.Summary> recent = server.traffic().all().values().stream()
                .map(model -> model.recent(now).overall())
                .toList();
        Runtime jvm = Runtime.getRuntime();
        return List.of(
                new Tile(
                        "Answered",
                        Wording.count(recent.stream()
                                .mapToLong(Timeline.Summary::answered)
                                .sum()),
                        "in the last 10 min"),
                new Tile(
                        "Refused or failed",
                        Wording.count(recent.stream()
                                .mapToLong(Timeline.Summary::failed)
                                .sum()),
                        "in the last 10 min"),
                new Tile(
                        "Running",
                        Wording.count(server.admission().running()),
                        "of " + server.limits().running()),
                new Tile(
                        "Queued",
                        Wording.count(server.admission().queued()),
                        "of " + server.limits().queued()),
                new Tile(
                        "Request memory",
                        Refusal.megabytes(server.memory().used()),
                        "of " + Refusal.megabytes(server.memory().capacity())),
                new Tile(
                        "Heap",
                        Refusal.megabytes(jvm.totalMemory() - jvm.freeMemory()),
                        "of " + Refusal.megabytes(jvm.maxMemory())));
    }

    private static SiteRow site(SiteStatus site, Readiness readiness) {
        Health health = site.health();
        String outTone = health.isAbsent() && !readiness.requires(site.name()) ? "idle" : "bad";
        return new SiteRow(
                site.name(),
                new Badge(health.state(), health.isReady() ? "good" : outTone),
                readiness.requires(site.name()),
                health.isAbsent() ? "" : site.device(),
                Wording.sentence(health.detail()) + (health.restartNeeded() ? " (restart needed)" : ""),
                site.revision(),
                site.generation());
    }

    private static ModelCard model(String name, Catalog catalog, ModelTraffic.Recent recent, Instant now) {
        List<String> problems = catalog.models().getOrDefault(name, List.of()).stream()
                .filter(entry -> entry.problem() != null)
                .map(entry -> "Version " + entry.id().version() + " did not load"
                        + (entry.serving() == null ? "" : ", so its earlier file still serves") + ": "
                        + entry.problem())
                .toList();
        List<String> versions = catalog.versions(name);
        if (versions.isEmpty()) {
            return new ModelCard(name, new Badge("broken", "bad"), "", problems, List.of(), null, List.of());
        }
        ServedModel newest = catalog.find(name, null);
        String others = String.join(", ", versions.reversed().subList(1, versions.size()));
        return new ModelCard(
                name,
                new Badge("serving", problems.isEmpty() ? "good" : "warn"),
                "version " + newest.id().version() + ", loaded "
                        + When.of(newest.since(), now).ago() + (others.isEmpty() ? "" : "; also " + others),
                problems,
                List.of(
                        signature("Inputs", newest.model().inputs()),
                        signature("Outputs", newest.model().outputs())),
                activity(recent),
                recent.ways().stream().map(way -> way(way, now)).toList());
    }

    private static Signature signature(String label, List<Port> ports) {
        Stream<String> rest =
                ports.size() > MAX_PORTS ? Stream.of("and " + (ports.size() - MAX_PORTS) + " more") : Stream.empty();
        return new Signature(
                label,
                Stream.concat(ports.stream().limit(MAX_PORTS).map(Port::toString), rest)
                        .toList());
    }

    private static @Nullable Activity activity(ModelTraffic.Recent recent) {
        Timeline.Summary overall = recent.overall();
        if (overall.answered() + overall.failed() == 0) {
            return null;
        }
        return new Activity(
                Wording.count(overall.answered()),
                Wording.count(overall.failed()),
                overall.answered() == 0 ? "none" : Wording.seconds(overall.median()),
                overall.answered() == 0 ? "none" : Wording.seconds(overall.p99()),
                Chart.of(recent.series()));
    }

    private static WayRow way(ModelTraffic.Way way, Instant now) {
        Route.Leg leg = way.latest();
        return new WayRow(
                leg.site(),
                leg.decision(),
                leg.reason(),
                Wording.count(way.count()) + (way.count() == 1 ? " call" : " calls"),
                When.of(way.time(), now));
    }

    private static DeoptRow deopt(Deopt deopt, Instant now) {
        String fingerprint = HexFormat.of().toHexDigits(deopt.fingerprint());
        return new DeoptRow(deopt.site(), fingerprint, deopt.reason(), deopt.detail(), When.of(deopt.time(), now));
    }

    private static EventRow event(Events.Event event, Instant now) {
        Badge kind = new Badge(event.kind().name().toLowerCase(Locale.ROOT), event.bad() ? "bad" : "idle");
        return new EventRow(kind, Wording.sentence(event.text()), When.of(event.time(), now));
    }
}
