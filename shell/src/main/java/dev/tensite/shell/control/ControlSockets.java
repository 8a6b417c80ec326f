package dev.tensite.shell.control;

import dev.tensite.TensorRuntime;
import dev.tensite.admin.Control;
import dev.tensite.shell.session.Sessions;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens control sockets, and closes them when the runtime stops. */
@Component(service = Control.class, immediate = true)
public final class ControlSockets implements Control {
    private static final Logger LOG = LoggerFactory.getLogger(ControlSockets.class);
    private static final int MAX_CONNECTIONS = 16;

    private final Sessions sessions;
    private final Set<Listener> listeners = ConcurrentHashMap.newKeySet();

    @Activate
    public ControlSockets(@Reference Sessions sessions) {
        this.sessions = sessions;
    }

    @Override
    public TensorRuntime.Subscription open(Path socket) {
        Listener listener = new Listener(SocketFile.bind(socket));
        listeners.add(listener);
        Thread.ofPlatform().daemon().name("tensite-control").start(listener::listen);
        return listener;
    }

    @Deactivate
    void deactivate() {
        listeners.forEach(Listener::close);
    }

    private final class Listener implements TensorRuntime.Subscription {
        private final SocketFile socket;
        private final Set<Wire> wires = ConcurrentHashMap.newKeySet();

        Listener(SocketFile socket) {
            this.socket = socket;
        }

        void listen() {
            while (true) {
                try {
                    admit(new Wire(socket.accept()));
                } catch (ClosedChannelException _) {
                    return;
                } catch (IOException e) {
                    // Most likely the process is out of file descriptors, which may pass.
                    LOG.warn("The control socket cannot take a connection: {}", e.toString());
                    LockSupport.parkNanos(Duration.ofSeconds(5).toNanos());
                }
            }
        }

        private synchronized void admit(Wire wire) {
            if (!listeners.contains(this)) {
                wire.close();
            } else if (wires.size() >= MAX_CONNECTIONS) {
                wire.send(Wire.Kind.BUSY, MAX_CONNECTIONS + " shells are attached already; leave one of them");
                wire.close();
            } else {
                wires.add(wire);
                Thread.ofPlatform().daemon().name("tensite-control-receive").start(() -> {
                    try (wire) {
                        Connection.serve(wire, sessions);
                    } finally {
                        wires.remove(wire);
                    }
                });
            }
        }

        @Override
        public synchronized void close() {
            if (listeners.remove(this)) {
                wires.forEach(Wire::close);
                try {
                    socket.close();
                } catch (IOException e) {
                    LOG.warn("Cannot remove the control socket: {}", e.toString());
                }
            }
        }
    }
}
