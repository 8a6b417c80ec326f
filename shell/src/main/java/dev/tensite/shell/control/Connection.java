package dev.tensite.shell.control;

import dev.tensite.shell.control.Wire.Frame;
import dev.tensite.shell.control.Wire.Kind;
import dev.tensite.shell.session.Session;
import dev.tensite.shell.session.Sessions;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The runtime's end of one attached shell. */
final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private final Wire wire;
    private final Session session;

    /** Scripts run on a thread of their own, so that this one can hear an interrupt, or the client go. */
    private final AtomicBoolean busy = new AtomicBoolean();

    private Connection(Wire wire, Session session) {
        this.wire = wire;
        this.session = session;
    }

    /** Returns when the client has gone; a script that it left running is interrupted. */
    static void serve(Wire wire, Sessions sessions) {
        try {
            wire.send(Kind.HELLO, Wire.GREETING);
            Frame first = wire.receive();
            if (first.kind() != Kind.OPEN || first.words().size() != 2) {
                throw new IOException("the client did not open a session");
            }
            try (Session session =
                    sessions.open(Path.of(first.words().get(0)), first.words().get(1))) {
                new Connection(wire, session).converse();
            }
        } catch (IOException | InvalidPathException e) {
            LOG.debug("An attached shell has gone", e);
        }
    }

    private void converse() throws IOException {
        while (true) {
            Frame frame = wire.receive();
            switch (frame.kind()) {
                case EXECUTE -> execute(frame.text());
                case INTERRUPT -> session.interrupt();
                case COMPLETE -> wire.send(Kind.COMPLETE, String.join(Wire.SEPARATOR, session.complete(frame.words())));
                default -> throw new IOException("a client cannot send " + frame.kind());
            }
        }
    }

    private void execute(String script) throws IOException {
        if (!busy.compareAndSet(false, true)) {
            throw new IOException("the client sent a script before the last had ended");
        }
        Thread.ofPlatform().daemon().name("tensite-control-script").start(() -> {
            int status = 1;
            try {
                status = session.execute(script, wire.writer(Kind.OUT), wire.writer(Kind.ERR));
            } finally {
                busy.set(false);
                wire.send(Kind.DONE, Integer.toString(status));
            }
        });
    }
}
