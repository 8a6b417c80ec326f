package dev.tensite.formats.tensor;

import dev.tensite.BadRequestException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes a file under another name and then renames it, so that nobody ever sees half of it. */
final class Replacement {
    interface Content {
        /** Leaves the stream open. */
        void writeTo(OutputStream out) throws IOException;
    }

    private Replacement() {}

    static void check(Path file) throws IOException {
        Path target = targetOf(file);
        Path folder = target.resolveSibling(".").normalize();
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new BadRequestException("exists and is no regular file; choose another name");
        }
        if (!Files.isDirectory(target.resolveSibling("."))) {
            throw new BadRequestException("the folder " + folder + " does not exist; create it first");
        }
        if (!Files.isWritable(target.resolveSibling(".")) || (Files.exists(target) && !Files.isWritable(target))) {
            throw new AccessDeniedException(file.toString());
        }
    }

    static void write(Path file, Content content) throws IOException {
        Path target = targetOf(file);
        // Files.createTempFile would make the result readable by its owner alone.
        Path draft = target.resolveSibling(".tensite-" + UUID.randomUUID() + ".tmp");
        try {
            try (FileChannel channel =
                    FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                keepPermissions(target, draft);
                OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel));
                content.writeTo(out);
                out.flush();
                channel.force(false);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A link stays a link, and the file behind it is replaced. */
    private static Path targetOf(Path file) throws IOException {
        return Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    }

    private static void keepPermissions(Path target, Path draft) throws IOException {
        PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (old != null && Files.exists(target)) {
            Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
        }
    }
}
