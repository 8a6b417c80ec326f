package dev.tensite.server.http;

import dev.tensite.Model;
import dev.tensite.server.limits.Refusal;
import dev.tensite.server.models.Catalog;
import dev.tensite.server.protocol.Documents;
import dev.tensite.server.status.Metrics;
import dev.tensite.server.status.Readiness;
import dev.tensite.server.status.ServerState;
import dev.tensite.server.status.StatusPage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what a request asks for, and answers it. Every route only reads, and none takes a file's name. */
final class Routes {
    private static final String GET = "GET";
    private static final String POST = "POST";
    private static final List<String> EXTENSIONS = List.of("binary_tensor_data", "model_configuration");

    private final ServerState server;
    private final Access access;
    private final Inference inference;
    private final StatusPage page = new StatusPage();

    /** A path under {@code /v2/models/NAME}; the action is what follows the name and version. */
    record ModelPath(String name, @Nullable String version, String action) {
        static Optional<ModelPath> of(List<String> path) {
            if (path.size() < 3 || !path.subList(0, 2).equals(List.of("v2", "models"))) {
                return Optional.empty();
            }
            boolean versioned = path.size() >= 5 && path.get(3).equals("versions");
            String action = String.join("/", path.subList(versioned ? 5 : 3, path.size()));
            return Optional.of(new ModelPath(path.get(2), versioned ? path.get(4) : null, action));
        }

        boolean isInference() {
            return action.equals("infer");
        }
    }

    Routes(ServerState server, Access access) {
        this.server = server;
        this.access = access;
        this.inference = new Inference(server);
    }

    void answer(Exchange exchange, List<String> path) throws IOException, InterruptedException {
        String route = "/" + String.join("/", path);
        // An orchestrator's probes have no token.
        if (!route.equals("/v2/health/live") && !route.equals("/v2/health/ready")) {
            authorise(exchange, path.isEmpty() || route.equals("/metrics"));
        }
        Optional<ModelPath> model = ModelPath.of(path);
        if (model.isPresent()) {
            answerForModel(exchange, model.get(), route);
            return;
        }
        switch (route) {
            case "/" -> {
                require(GET, exchange);
                exchange.setHeader("Content-Security-Policy", page.policy());
                exchange.setHeader("Cache-Control", "no-store");
                exchange.send(Exchange.OK, "text/html; charset=utf-8", page.render(server));
            }
            case "/metrics" -> {
                require(GET, exchange);
                exchange.send(Exchange.OK, Metrics.CONTENT_TYPE, Metrics.scrape(server));
            }
            case "/v2" -> get(exchange, new Documents.ServerMetadata("tensite", server.version(), EXTENSIONS));
            case "/v2/health/live" -> get(exchange, new Documents.ServerHealth(true, null, null));
            case "/v2/health/ready" -> serverReady(exchange);
            case "/v2/models" ->
                get(exchange, new Documents.ModelList(loaded(exchange).serving()));
            case "/v2/repository/index" -> {
                require(POST, exchange);
                exchange.sendJson(
                        Exchange.OK,
                        loaded(exchange).entries().stream()
                                .map(Routes::indexEntry)
                                .toList());
            }
            default -> throw noSuch(route);
        }
    }

    private void answerForModel(Exchange exchange, ModelPath model, String route)
            throws IOException, InterruptedException {
        switch (model.action()) {
            case "" -> get(exchange, metadata(exchange, model));
            case "config" -> get(exchange, Documents.ModelConfig.of(metadata(exchange, model)));
            case "ready" -> modelReady(exchange, model);
            case "infer" -> {
                require(POST, exchange);
                loaded(exchange);
                inference.answer(exchange, model.name(), model.version());
            }
            default -> throw noSuch(route);
        }
    }

    private void authorise(Exchange exchange, boolean forBrowsers) {
        if (!access.admits(exchange.header("Authorization"), forBrowsers)) {
            exchange.setHeader("WWW-Authenticate", (forBrowsers ? "Basic" : "Bearer") + " realm=\"tensite\"");
            throw new Refusal(
                    Refusal.UNAUTHORIZED, "the token is missing or wrong; send the header Authorization: Bearer TOKEN");
        }
    }

    /** A request that comes while the server starts waits for the models, instead of finding its own missing. */
    private Catalog loaded(Exchange exchange) throws InterruptedException {
        if (!server.readiness().awaitLoaded(exchange.deadline().remaining())) {
            throw new Refusal(Refusal.UNAVAILABLE, "the models are still loading; try again shortly");
        }
        return server.repository().catalog();
    }

    private Documents.ModelMetadata metadata(Exchange exchange, ModelPath path) throws InterruptedException {
        Catalog catalog = loaded(exchange);
        Model model = catalog.find(path.name(), path.version()).model();
        return Documents.ModelMetadata.of(model, path.name(), catalog.versions(path.name()));
    }

    private void serverReady(Exchange exchange) throws IOException {
        require(GET, exchange);
        List<String> obstacles = server.obstacles();
        if (obstacles.isEmpty()) {
            exchange.sendJson(Exchange.OK, new Documents.ServerHealth(true, true, null));
            return;
        }
        boolean trusted = access.admits(exchange.header("Authorization"), false);
        String why = trusted ? String.join("; ", obstacles) : "the server is not ready; with the token, this says why";
        exchange.sendJson(Refusal.UNAVAILABLE, new Documents.ServerHealth(true, false, why));
    }

    private void modelReady(Exchange exchange, ModelPath model) throws IOException {
        require(GET, exchange);
        boolean loading = server.readiness().phase() == Readiness.Phase.LOADING;
        int status = Refusal.UNAVAILABLE;
        String why;
        try {
            server.repository().catalog().find(model.name(), model.version());
            why = server.readiness().modelObstacle().orElse(null);
        } catch (Refusal refusal) {
            status = loading ? Refusal.UNAVAILABLE : refusal.status();
            why = loading ? "the models are still loading" : refusal.reason();
        }
        exchange.sendJson(
                why == null ? Exchange.OK : status, new Documents.ModelHealth(model.name(), why == null, why));
    }

    private static Documents.IndexEntry indexEntry(Catalog.Entry entry) {
        String state = entry.serving() == null ? "UNAVAILABLE" : "READY";
        return new Documents.IndexEntry(entry.id().name(), entry.id().version(), state, entry.problem());
    }

    private static void get(Exchange exchange, Object document) throws IOException {
        require(GET, exchange);
        exchange.sendJson(Exchange.OK, document);
    }

    private static void require(String method, Exchange exchange) {
        if (!exchange.method().equals(method)
                && !(method.equals(GET) && exchange.method().equals("HEAD"))) {
            exchange.setHeader("Allow", method.equals(GET) ? "GET, HEAD" : method);
            throw new Refusal(
                    Refusal.WRONG_METHOD, "this route takes " + method + ", not " + Refusal.quote(exchange.method()));
        }
    }

    private static Refusal noSuch(String route) {
        if (route.startsWith("/v2/repository/models/")) {
            return new Refusal(
                    Refusal.FORBIDDEN, "models are not loaded or unloaded over HTTP; change the server's folder");
        }
        return new Refusal(
                Refusal.NOT_FOUND,
                "there is no route " + Refusal.quote(route) + "; inference is POST /v2/models/NAME/infer");
    }
}
