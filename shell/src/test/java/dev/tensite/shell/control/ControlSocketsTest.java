package dev.tensite.shell.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.shell.session.Session;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Both ends of the socket, around a session that repeats its script or waits for an interrupt. */
@Timeout(60)
class ControlSocketsTest {
    private final Semaphore waiting = new Semaphore(0);
    private final Semaphore interrupts = new Semaphore(0);
    private final ControlSockets sockets = new ControlSockets(Parrot::new);
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private Path socket;

    private final class Parrot implements Session {
        private final String opened;

        Parrot(Path folder, String site) {
            opened = folder + " " + site;
        }

        @Override
        public int execute(String script, PrintWriter results, PrintWriter notes) {
            if (script.equals("wait")) {
                waiting.release();
                interrupts.acquireUninterruptibly();
                // As a command does, it reports with its thread's flag still set.
                Thread.currentThread().interrupt();
            }
            results.print(script.repeat(3));
            notes.print(opened);
            return 7;
        }

        @Override
        public List<String> complete(List<String> words) {
            return words.reversed();
        }

        @Override
        public void interrupt() {
            interrupts.release();
        }

        @Override
        public void close() {
            interrupt();
        }
    }

    @BeforeEach
    void listen(@TempDir Path folder) {
        socket = folder.resolve("control");
        sockets.open(socket);
    }

    @AfterEach
    void stop() {
        sockets.deactivate();
        assertThat(socket).doesNotExist();
    }

    private Session attach() {
        return RemoteSession.connect(socket, Path.of("here"), "cpu");
    }

    private int execute(Session session, String script) {
        return session.execute(script, new PrintWriter(out), new PrintWriter(err));
    }

    @Test
    void carriesBothStreamsTheStatusAndCompletions() {
        String script = "x" + "\uD83D\uDE00".repeat(200_000);
        try (Session session = attach()) {
            assertThat(execute(session, script)).isEqualTo(7);
            assertThat(session.complete(List.of("a", "b"))).containsExactly("b", "a");
        }
        assertThat(out.toString().equals(script.repeat(3)))
                .as("the output is whole")
                .isTrue();
        assertThat(err).hasToString("here cpu");
    }

    @Test
    void anInterruptEndsTheScriptAndNotTheConnection() {
        try (Session session = attach()) {
            Thread.startVirtualThread(() -> {
                waiting.acquireUninterruptibly();
                session.interrupt();
            });
            assertThat(execute(session, "wait")).isEqualTo(7);
            assertThat(execute(session, "!")).isEqualTo(7);
        }
        assertThat(out).hasToString("waitwaitwait!!!");
    }

    @Test
    void aClientThatGoesClosesItsSession() throws InterruptedException {
        attach().close();
        assertThat(interrupts.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aClientLearnsThatTheRuntimeHasStopped() {
        try (Session session = attach()) {
            sockets.deactivate();
            assertThatThrownBy(() -> execute(session, "sites")).hasMessageContaining("has stopped");
        }
    }

    @Test
    void aClientThatIsNoShellIsDroppedAndHarmsNobody() throws IOException {
        try (SocketChannel stranger = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            stranger.write(StandardCharsets.UTF_8.encode("sites\n"));
            assertThat(new String(Channels.newInputStream(stranger).readAllBytes(), StandardCharsets.UTF_8))
                    .endsWith(Wire.GREETING);
        }
        try (Session session = attach()) {
            assertThat(execute(session, "sites")).isEqualTo(7);
        }
    }

    @Test
    void theSeventeenthShellIsToldWhy() {
        List<Session> attached = Stream.generate(this::attach).limit(16).toList();
        assertThatThrownBy(this::attach).hasMessageContaining("16 shells are attached");
        attached.forEach(Session::close);
    }
}
