package dev.tensite.server.http;

import dev.tensite.BadRequestException;
import dev.tensite.LimitExceededException;
import dev.tensite.SiteUnavailableException;
import dev.tensite.TensiteException;
import dev.tensite.UnsupportedException;
import dev.tensite.server.limits.Deadline;
import dev.tensite.server.limits.Refusal;
import dev.tensite.server.status.Readiness;
import dev.tensite.server.status.ServerState;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteOutOfMemoryException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Receives every request, gives whatever goes wrong its status and error body, and knows when none is left. */
@SuppressWarnings("serial") // Servlets on a whiteboard are never serialised.
public final class InferenceServlet extends HttpServlet {
    private static final Logger LOG = LoggerFactory.getLogger(InferenceServlet.class);

    /** A request may be on its way over a connection that is open, so a drain ends only after this long without one. */
    private static final Duration QUIET = Duration.ofMillis(250);

    private final ServerState server;
    private final Routes routes;
    private final CountDownLatch initialised = new CountDownLatch(1);
    private final AtomicInteger underWay = new AtomicInteger();
    private final AtomicLong begun = new AtomicLong();

    public InferenceServlet(ServerState server, Access access) {
        this.server = server;
        this.routes = new Routes(server, access);
    }

    @Override
    public void init() {
        initialised.countDown();
    }

    boolean awaitInitialised(Duration patience) throws InterruptedException {
        return initialised.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Waits for the requests under way to end, and returns how many have not. */
    public int awaitIdle(Duration patience) throws InterruptedException {
        Deadline deadline = Deadline.after(patience);
        while (!deadline.hasPassed()) {
            long before = begun.get();
            boolean idle = underWay.get() == 0;
            Thread.sleep(QUIET);
            if (idle && begun.get() == before) {
                break;
            }
        }
        return underWay.get();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) {
        underWay.incrementAndGet();
        begun.incrementAndGet();
        try {
            Exchange exchange = new Exchange(
                    request,
                    response,
                    server.limits().timeout(),
                    () -> server.readiness().phase() == Readiness.Phase.DRAINING);
            exchange.setHeader("X-Content-Type-Options", "nosniff");
            List<String> path = exchange.path();
            int status = answer(exchange, path);
            Routes.ModelPath.of(path)
                    .filter(Routes.ModelPath::isInference)
                    .ifPresent(model -> server.traffic()
                            .of(model.name())
                            .count(status, exchange.deadline().elapsed()));
            exchange.discardBody();
        } finally {
            underWay.decrementAndGet();
        }
    }

    private int answer(Exchange exchange, List<String> path) {
        try {
            try {
                routes.answer(exchange, path);
                return Exchange.OK;
            } catch (RuntimeException | InterruptedException | OutOfMemoryError | StackOverflowError failure) {
                Refusal refusal = refusalFor(failure);
                exchange.refuse(refusal);
                return refusal.status();
            }
        } catch (IOException failure) {
            LOG.debug("a response did not reach its client: {}", failure.toString());
            exchange.abort();
            return Refusal.CLIENT_LEFT;
        }
    }

    private static Refusal refusalFor(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case Refusal refusal -> refusal;
            case LimitExceededException _ -> new Refusal(Refusal.TOO_LARGE, message);
            case BadRequestException _, UnsupportedException _ -> Refusal.badRequest(message);
            case SiteUnavailableException _, SiteOutOfMemoryException _, DeviceLostException _ ->
                new Refusal(Refusal.UNAVAILABLE, message);
            case OutOfMemoryError _ ->
                new Refusal(
                        Refusal.UNAVAILABLE, "the server is out of memory; try again shortly, or send less at once");
            case InterruptedException _ -> new Refusal(Refusal.UNAVAILABLE, "the server is shutting down");
            case TensiteException _ -> new Refusal(Refusal.FAILED, message);
            default -> {
                LOG.error("a request failed", failure);
                yield new Refusal(Refusal.FAILED, "the server failed unexpectedly; its log says how");
            }
        };
    }
}
