package dev.tensite.core.model;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bytes of a model, which live as long as the model does. They are a copy, so that overwriting the file cannot
 * change or crash a running model. The copy of a large file is itself a file, without a name, so that only the pages in
 * use take memory. What came as bytes or a stream may be secret, and is never written to a disk.
 *
 * @param file where the bytes came from, if from a file
 * @param arena owns the bytes, and whatever else the format maps or allocates for the model
 */
public record ModelSource(MemorySegment bytes, Optional<Path> file, Arena arena) {
    /** Protocol buffers end at 2 GiB; larger models keep their weights in other files. */
    private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

    private static final int ALIGNMENT = 64;
    private static final int LARGE_BYTES = 4 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(ModelSource.class);

    public static ModelSource of(Path file, Arena arena) {
        if (Files.isDirectory(file)) {
            throw new InvalidModelException(file + " is a folder, not a model file");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            if (!Files.isRegularFile(file)) {
                return of(Channels.newInputStream(channel), arena);
            }
            long size = checkedSize(channel.size());
            Path folder = Path.of(System.getProperty("java.io.tmpdir"));
            MemorySegment mapped = size < LARGE_BYTES ? null : mapCopy(channel, size, folder, arena);
            return new ModelSource(mapped != null ? mapped : read(channel, size, arena), Optional.of(file), arena);
        } catch (EOFException e) {
            throw new InvalidModelException(file + " shrank while it was being read", e);
        } catch (NoSuchFileException e) {
            throw new InvalidModelException("model file " + file + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new InvalidModelException("no permission to read model file " + file, e);
        } catch (IOException e) {
            throw new InvalidModelException("cannot read model file " + file + ": " + e, e);
        }
    }

    private static MemorySegment read(FileChannel source, long size, Arena arena) throws IOException {
        MemorySegment bytes = arena.allocate(size, ALIGNMENT);
        ByteBuffer buffer = bytes.asByteBuffer();
        while (buffer.hasRemaining()) {
            if (source.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return bytes;
    }

    /** Returns null if the folder takes no copy. The source's position stays where it is. */
    static @Nullable MemorySegment mapCopy(FileChannel source, long size, Path folder, Arena arena) {
        try (FileChannel copy =
                FileChannel.open(Files.createTempFile(folder, "tensite-", ".model"), READ, WRITE, DELETE_ON_CLOSE)) {
            while (copy.position() < size) {
                if (source.transferTo(copy.position(), size - copy.position(), copy) == 0) {
                    throw new EOFException();
                }
            }
            return copy.map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
        } catch (IOException e) {
            LOG.info("A model stays in memory as a whole, since {} takes no copy of it: {}", folder, e.toString());
            return null;
        }
    }

    public static ModelSource of(byte[] bytes, Arena arena) {
        MemorySegment copy = arena.allocate(checkedSize(bytes.length), ALIGNMENT);
        return new ModelSource(copy.copyFrom(MemorySegment.ofArray(bytes)), Optional.empty(), arena);
    }

    public static ModelSource of(InputStream stream, Arena arena) {
        try {
            return of(stream.readNBytes(MAX_BYTES + 1), arena);
        } catch (IOException e) {
            throw new InvalidModelException("cannot read the model's stream: " + e, e);
        }
    }

    private static long checkedSize(long size) {
        if (size > MAX_BYTES) {
            throw new LimitExceededException("a model file is limited to 2 GiB; save its weights as external data");
        }
        return size;
    }
}
