package dev.tensite.server.http;

import dev.tensite.server.protocol.Documents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.felix.http.jetty.ConnectorFactory;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * Gives one Jetty a socket that is already bound. Felix's own connector only logs that a port is taken, has no limit on
 * connections, and cannot stop accepting while it goes on answering.
 */
final class Connectors implements ConnectorFactory {
    /** Longer than the minute for which load balancers keep a connection, so that they are the ones to close it. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(75);

    private static final Duration LONGEST_STALL = Duration.ofSeconds(20);

    private final ServerSocketChannel socket;
    private final Duration timeout;
    private final AtomicBoolean expecting = new AtomicBoolean();
    private volatile @Nullable ServerConnector connector;

    Connectors(ServerSocketChannel socket, Duration timeout) {
        this.socket = socket;
        this.timeout = timeout;
    }

    /** Says that the next Jetty to start is the one. */
    void expectJetty() {
        expecting.set(true);
    }

    /** The connector, which accepts nothing until it is told to. */
    Optional<ServerConnector> connector() {
        return Optional.ofNullable(connector);
    }

    @Override
    public Connector createConnector(Server jetty) {
        if (!expecting.getAndSet(false)) {
            // Every Jetty in the framework asks every factory. This kind of connector has no socket.
            return new LocalConnector(jetty);
        }
        // Felix starts no Jetty without a connector of its own.
        for (Connector placeholder : jetty.getConnectors()) {
            if (placeholder instanceof NetworkConnector) {
                LifeCycle.stop(placeholder);
                jetty.removeConnector(placeholder);
            }
        }
        jetty.setErrorHandler(Connectors::refuse);
        for (ServletContextHandler context : jetty.getDescendants(ServletContextHandler.class)) {
            context.setErrorHandler(Connectors::refuse);
            context.getServletHandler().setDecodeAmbiguousURIs(true);
        }
        ServerConnector made = new ServerConnector(jetty, 1, 1, new HttpConnectionFactory(configuration()));
        made.setIdleTimeout(KEEP_ALIVE.toMillis());
        made.setAccepting(false);
        try {
            made.open(socket);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        connector = made;
        return made;
    }

    private HttpConfiguration configuration() {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setIdleTimeout(Math.min(timeout.toMillis(), LONGEST_STALL.toMillis()));
        // A model's name may hold any character. It is looked up in a map and never in the file system.
        http.setUriCompliance(UriCompliance.DEFAULT.with(
                "names",
                UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
                UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS,
                UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
        return http;
    }

    /** What Jetty refuses by itself, such as broken HTTP, gets the protocol's error body too. */
    private static boolean refuse(Request request, Response response, Callback callback) {
        String cause = Objects.toString(request.getAttribute(ErrorHandler.ERROR_MESSAGE), "it cannot be handled");
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, Exchange.JSON);
        byte[] body = Documents.encode(new Documents.Failure("the HTTP request is refused: " + cause));
        response.write(true, ByteBuffer.wrap(body), callback);
        return true;
    }
}
