package dev.tensite.core.model;

import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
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

/**
 * The bytes of a model, in memory that lives as long as the model does. They are a copy rather than a mapping, so that
 * overwriting the file cannot change or crash a running model.
 *
 * @param file where the bytes came from, if from a file
 * @param arena owns the bytes, and whatever else the format maps or allocates for the model
 */
public record ModelSource(MemorySegment bytes, Optional<Path> file, Arena arena) {
    /** Protocol buffers end at 2 GiB; larger models keep their weights in other files. */
    private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

    private static final int ALIGNMENT = 64;

    public static ModelSource of(Path file, Arena arena) {
        if (Files.isDirectory(file)) {
            throw new InvalidModelException(file + " is a folder, not a model file");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            if (!Files.isRegularFile(file)) {
                return of(Channels.newInputStream(channel), arena);
            }
            MemorySegment bytes = arena.allocate(checkedSize(channel.size()), ALIGNMENT);
            ByteBuffer buffer = bytes.asByteBuffer();
            while (buffer.hasRemaining()) {
                if (channel.read(buffer) < 0) {
                    throw new InvalidModelException(file + " shrank while it was being read");
                }
            }
            return new ModelSource(bytes, Optional.of(file), arena);
        } catch (NoSuchFileException e) {
            throw new InvalidModelException("model file " + file + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new InvalidModelException("no permission to read model file " + file, e);
        } catch (IOException e) {
            throw new InvalidModelException("cannot read model file " + file + ": " + e, e);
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
