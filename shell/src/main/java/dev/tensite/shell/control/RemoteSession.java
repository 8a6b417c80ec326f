package dev.tensite.shell.control;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import dev.tensite.shell.control.Wire.Frame;
import dev.tensite.shell.control.Wire.Kind;
import dev.tensite.shell.session.Session;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A session in the runtime at the other end of a control socket. */
public final class RemoteSession implements Session {
    private static final long GREETING_SECONDS = 10;

    private final Path socket;
    private final Wire wire;

    private RemoteSession(Path socket, Wire wire) {
        this.socket = socket;
        this.wire = wire;
    }

    public static Session connect(Path socket, Path folder, String site) {
        try {
            Wire wire = new Wire(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
            try {
                awaitGreeting(wire);
            } catch (IOException e) {
                wire.close();
                throw e;
            }
            wire.send(Kind.OPEN, folder + Wire.SEPARATOR + site);
            return new RemoteSession(socket, wire);
        } catch (IOException e) {
            throw new TensiteException(
                    "cannot attach to " + socket + ": "
                            + Objects.requireNonNullElse(e.getMessage(), "it does not answer")
                            + "; it must be the --control socket of a runtime that runs as this user",
                    e);
        }
    }

    private static void awaitGreeting(Wire wire) throws IOException {
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(
                wire::close, CompletableFuture.delayedExecutor(GREETING_SECONDS, TimeUnit.SECONDS));
        try {
            Frame first = wire.receive();
            if (first.kind() == Kind.BUSY) {
                throw new IOException(first.text());
            }
            if (!first.equals(new Frame(Kind.HELLO, Wire.GREETING))) {
                throw new IOException("it speaks another version of the shell");
            }
        } finally {
            watchdog.cancel(false);
        }
    }

    @Override
    public int execute(String script, PrintWriter out, PrintWriter err) {
        if (script.getBytes(StandardCharsets.UTF_8).length > Wire.MAX_BYTES) {
            throw new BadRequestException("a line of commands may have " + Wire.MAX_BYTES + " bytes at most");
        }
        wire.send(Kind.EXECUTE, script);
        Frame frame = receive();
        for (; frame.kind() != Kind.DONE; frame = receive()) {
            PrintWriter target = frame.kind() == Kind.OUT ? out : err;
            target.print(frame.text());
            target.flush();
        }
        return Integer.parseInt(frame.text());
    }

    @Override
    public List<String> complete(List<String> words) {
        wire.send(Kind.COMPLETE, String.join(Wire.SEPARATOR, words));
        return receive().words().stream().filter(word -> !word.isEmpty()).toList();
    }

    private Frame receive() {
        try {
            return wire.receive();
        } catch (IOException e) {
            throw new TensiteException("the runtime at " + socket + " has stopped or closed its control socket", e);
        }
    }

    @Override
    public void interrupt() {
        wire.send(Kind.INTERRUPT, "");
    }

    @Override
    public void close() {
        wire.close();
    }
}
