package dev.tensite.server.http;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import jakarta.servlet.Servlet;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.felix.http.jetty.ConnectorFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.servlet.whiteboard.HttpWhiteboardConstants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A socket, and an instance of Felix's HTTP service for it alone, so that one which the host has is left as it is. */
public final class Listener implements AutoCloseable {
    /** There is a thread for each that needs one, so slow clients never keep a health check from getting its own. */
    private static final int MAX_CONNECTIONS = 2048;

    private static final int SPARE_THREADS = 16;
    private static final Duration IDLE_WHEN_FULL = Duration.ofSeconds(5);
    private static final Duration STARTING = Duration.ofMinutes(2);
    private static final String FELIX = "org.apache.felix.http";
    private static final String INSTANCE = "dev.tensite.server";
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);

    private final ServerSocketChannel socket;
    private final InetSocketAddress address;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private @Nullable ServerConnector connector;

    private Listener(ServerSocketChannel socket, InetSocketAddress address) {
        this.socket = socket;
        this.address = address;
        parts.push(socket);
    }

    /** Takes the port. Connections wait until {@link #serve}. */
    public static Listener bind(String host, int port) {
        try {
            InetAddress ip = InetAddress.getByName(host);
            // Otherwise Java would widen 0.0.0.0 to every IPv6 address too.
            ServerSocketChannel socket = ip instanceof Inet4Address
                    ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                    : ServerSocketChannel.open();
            try {
                socket.bind(new InetSocketAddress(ip, port), MAX_CONNECTIONS);
            } catch (IOException | RuntimeException failure) {
                socket.close();
                throw failure;
            }
            return new Listener(
                    socket, new InetSocketAddress(ip, socket.socket().getLocalPort()));
        } catch (UnknownHostException failure) {
            throw new BadRequestException("--host " + host + " is no address, and no name of one", failure);
        } catch (IOException | IllegalArgumentException failure) {
            throw new BadRequestException(
                    "cannot listen on " + host + " port " + port + ": "
                            + Objects.requireNonNullElse(failure.getMessage(), failure)
                            + "; choose another --port or --host",
                    failure);
        }
    }

    public boolean isLoopback() {
        return address.getAddress().isLoopbackAddress();
    }

    public URI address() {
        String ip = address.getAddress().getHostAddress();
        return URI.create("http://" + (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + address.getPort());
    }

    /** Starts Jetty with the servlet, and accepts connections. */
    public void serve(BundleContext context, ConfigurationAdmin admin, InferenceServlet servlet, Duration timeout)
            throws InterruptedException {
        String instance = UUID.randomUUID().toString();
        Connectors connectors = new Connectors(socket, timeout);
        AutoCloseable factory = context.registerService(ConnectorFactory.class, connectors, null)::unregister;
        Map<String, String> whiteboard = Map.of(
                HttpWhiteboardConstants.HTTP_WHITEBOARD_SERVLET_PATTERN,
                "/*",
                HttpWhiteboardConstants.HTTP_WHITEBOARD_TARGET,
                "(" + INSTANCE + "=" + instance + ")");
        parts.push(context.registerService(Servlet.class, servlet, FrameworkUtil.asDictionary(whiteboard))::unregister);
        try {
            Configuration jetty = admin.createFactoryConfiguration(FELIX, "?");
            parts.push(jetty::delete);
            connectors.expectJetty();
            jetty.update(FrameworkUtil.asDictionary(Map.of(
                    FELIX + ".enable",
                    "true",
                    FELIX + ".host",
                    InetAddress.getLoopbackAddress().getHostAddress(),
                    "org.osgi.service.http.port",
                    "0",
                    FELIX + ".context_path",
                    "/",
                    FELIX + ".jetty.threadpool.max",
                    Integer.toString(MAX_CONNECTIONS + SPARE_THREADS),
                    FELIX + ".runtime.init." + INSTANCE,
                    instance)));
        } catch (IOException failure) {
            throw new TensiteException("cannot configure Felix's HTTP service: " + failure, failure);
        } finally {
            // First to go, since that closes the connections at once and not on Configuration Admin's thread.
            parts.push(factory);
        }
        if (!servlet.awaitInitialised(STARTING)) {
            throw new TensiteException("Felix's HTTP service did not start; --verbose shows why");
        }
        ServerConnector started = connectors.connector().orElseThrow();
        NetworkConnectionLimit limit = new NetworkConnectionLimit(MAX_CONNECTIONS, started);
        limit.setEndPointIdleTimeout(IDLE_WHEN_FULL.toMillis());
        LifeCycle.start(limit);
        // A connector hands its listeners on only when it starts, and this one has.
        started.getSelectorManager().addEventListener(limit);
        started.setAccepting(true);
        connector = started;
    }

    /** Frees the port, and leaves open connections as they are. */
    public void stopAccepting() {
        if (connector != null) {
            connector.setAccepting(false);
            connector.close();
        }
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception failure) {
                LOG.debug("part of the HTTP service had stopped already", failure);
            }
        }
    }
}
