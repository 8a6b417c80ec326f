package dev.tensite.shell.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SocketFileTest {
    @TempDir
    Path folder;

    private Path path() {
        return folder.resolve("control");
    }

    private void assertRefused(Path path, String cause) {
        assertThatThrownBy(() -> SocketFile.bind(path))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining(cause);
    }

    private void assertServes(SocketFile socket) throws IOException {
        try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(path()));
                SocketChannel server = socket.accept()) {
            assertThat(client.isConnected() && server.isConnected()).isTrue();
        }
    }

    @Test
    void onlyItsOwnerMayOpenItAndNothingIsLeft() throws IOException {
        try (SocketFile socket = SocketFile.bind(path())) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path())))
                    .isEqualTo("rw-------");
            assertThat(folder.toFile().list()).containsExactly("control");
            assertServes(socket);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aStaleSocketIsReplacedButALiveOneIsNot() throws IOException {
        leaveStaleSocket(path());
        try (SocketFile socket = SocketFile.bind(path())) {
            assertRefused(path(), "another process is listening");
            assertServes(socket);
        }
    }

    private static void leaveStaleSocket(Path path) throws IOException {
        try (ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            channel.bind(UnixDomainSocketAddress.of(path));
        }
    }

    @Test
    void noOtherFileIsEverReplaced() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "precious");
        leaveStaleSocket(folder.resolve("stale"));
        List<Path> others = List.of(
                file,
                Files.createDirectory(folder.resolve("folder")),
                Files.createSymbolicLink(folder.resolve("link"), folder.resolve("stale")),
                Files.createSymbolicLink(folder.resolve("dangling"), folder.resolve("nothing")));
        for (Path other : others) {
            assertRefused(other, "not a socket");
            assertThat(Files.exists(other, LinkOption.NOFOLLOW_LINKS)).isTrue();
        }
        assertThat(file).hasContent("precious");
    }

    @Test
    void closingLeavesAFileThatHasTakenItsPlace() throws IOException {
        try (SocketFile _ = SocketFile.bind(path())) {
            Files.delete(path());
            Files.writeString(path(), "newer");
        }
        assertThat(path()).hasContent("newer");
    }

    @Test
    void anUnusablePathIsRefusedWithItsCause() {
        assertRefused(folder.resolve("x".repeat(110)), "too long");
        assertRefused(folder.resolve("missing/control"), "folder does not exist");
        assertThat(folder).isEmptyDirectory();
    }
}
