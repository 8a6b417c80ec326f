package dev.tensite.shell.control;

import dev.tensite.BadRequestException;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** A listening Unix socket and its file. Closing removes the file, unless another has taken its place. */
final class SocketFile implements Closeable {
    /** Linux takes a few more, and macOS no more. */
    private static final int MAX_PATH_BYTES = 102;

    private static final int TYPE_BITS = 0170000;
    private static final int SOCKET_TYPE = 0140000;

    private final Path path;
    private final Object identity;
    private final ServerSocketChannel channel;

    private SocketFile(Path path, Object identity, ServerSocketChannel channel) {
        this.path = path;
        this.identity = identity;
        this.channel = channel;
    }

    static SocketFile bind(Path path) {
        try {
            Path nursery = path.resolveSibling(
                    "." + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()));
            Path draft = nursery.resolve("s");
            if (Math.max(bytesOf(path), bytesOf(draft)) > MAX_PATH_BYTES) {
                throw refusal(path, "the path is too long for a Unix socket; choose a shorter one");
            }
            removeIfStale(path);
            Files.createDirectory(
                    nursery, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try {
                return publish(draft, path);
            } finally {
                Files.deleteIfExists(draft);
                Files.delete(nursery);
            }
        } catch (NoSuchFileException _) {
            throw refusal(path, "its folder does not exist");
        } catch (FileAlreadyExistsException _) {
            throw refusal(path, "another process has just taken that path");
        } catch (IOException e) {
            throw refusal(path, e + "; choose a path in a folder that this user can write to");
        } catch (UnsupportedOperationException _) {
            throw refusal(path, "its file system cannot restrict a socket to its owner");
        }
    }

    /**
     * A socket is born with whatever rights the umask leaves. So it is bound in a folder that nobody else can enter, and
     * gets its name only after its rights. A link, unlike a move, never replaces a file.
     */
    private static SocketFile publish(Path draft, Path path) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.bind(UnixDomainSocketAddress.of(draft));
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
            Object identity = identityOf(draft);
            Files.createLink(path, draft);
            return new SocketFile(path, identity, channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static void removeIfStale(Path path) throws IOException {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        Object identity = identityOf(path);
        int mode = (Integer) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        if ((mode & TYPE_BITS) != SOCKET_TYPE) {
            throw refusal(path, "that is a file or a folder, not a socket; choose another path");
        }
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            // A listener that is too busy to accept must not hold this up.
            probe.configureBlocking(false);
            probe.connect(UnixDomainSocketAddress.of(path));
        } catch (ConnectException _) {
            removeIfStill(path, identity);
            return;
        }
        throw refusal(path, "another process is listening there; stop it, or choose another path");
    }

    private static void removeIfStill(Path path, Object identity) throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) && identityOf(path).equals(identity)) {
            Files.deleteIfExists(path);
        }
    }

    private static Object identityOf(Path path) throws IOException {
        return Objects.requireNonNullElse(
                Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                        .fileKey(),
                path);
    }

    private static int bytesOf(Path path) {
        return path.toString().getBytes(StandardCharsets.UTF_8).length;
    }

    private static BadRequestException refusal(Path path, String cause) {
        return new BadRequestException("cannot open the control socket " + path + ": " + cause);
    }

    SocketChannel accept() throws IOException {
        return channel.accept();
    }

    @Override
    public void close() throws IOException {
        // While the channel is open its inode cannot be reused, so the file goes first.
        try (channel) {
            removeIfStill(path, identity);
        }
    }
}
