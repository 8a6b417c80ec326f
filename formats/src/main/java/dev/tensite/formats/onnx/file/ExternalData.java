package dev.tensite.formats.onnx.file;

import dev.tensite.InvalidModelException;
import dev.tensite.formats.onnx.wire.EntryProto;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps the files beside a model that hold its weights, each one once. */
final class ExternalData {
    private final @Nullable Path model;
    private final Arena arena;
    private final Map<Path, MemorySegment> mapped = new HashMap<>();

    ExternalData(@Nullable Path model, Arena arena) {
        this.model = model;
        this.arena = arena;
    }

    Stream<MemorySegment> files() {
        return mapped.values().stream();
    }

    /** The bytes that the entries of a tensor point to. */
    MemorySegment find(List<EntryProto> entries, long wanted) {
        Map<String, String> keys = new HashMap<>();
        entries.forEach(entry -> keys.put(entry.getKey(), entry.getValue()));
        String location = keys.getOrDefault("location", "");
        long offset = count(keys, "offset");
        long length = count(keys, "length");
        if (length != 0 && length != wanted) {
            throw new InvalidModelException("it needs " + wanted + " bytes but its external data has " + length);
        }
        MemorySegment file = open(location);
        if (wanted > file.byteSize() - offset) {
            throw new InvalidModelException(ModelFile.otherKind(file)
                    .map(kind -> "in \"" + location + "\", " + kind)
                    .orElse("it needs " + wanted + " bytes from offset " + offset + " but \"" + location
                            + "\" is truncated after " + file.byteSize() + "; download it again"));
        }
        return file.asSlice(offset, wanted);
    }

    private static long count(Map<String, String> keys, String key) {
        String text = keys.getOrDefault(key, "0").strip();
        if (!text.matches("[0-9]{1,18}")) {
            throw new InvalidModelException("the " + key + " of its external data is \"" + text + "\", not a count");
        }
        return Long.parseLong(text);
    }

    private MemorySegment open(String location) {
        if (model == null) {
            throw new InvalidModelException("its elements are in the file \"" + location
                    + "\", which bytes or a stream give no way to find; load the model from its path");
        }
        try {
            Path file = locate(model, location);
            MemorySegment content = mapped.get(file);
            if (content == null) {
                try (FileChannel channel = FileChannel.open(file)) {
                    content = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
                }
                mapped.put(file, content);
            }
            return content;
        } catch (IOException | InvalidPathException | UnsupportedOperationException e) {
            throw unreadable(location, e);
        }
    }

    static InvalidModelException unreadable(String location, Exception cause) {
        String why = cause instanceof NoSuchFileException
                ? "is missing; put that file beside the model"
                : "cannot be read: " + cause;
        return new InvalidModelException("its external data \"" + location + "\" " + why, cause);
    }

    static Path locate(Path model, String location) throws IOException {
        Path relative = model.getFileSystem().getPath(location).normalize();
        if (relative.getRoot() != null || relative.startsWith("..")) {
            throw outside(location);
        }
        Path folder = folderOf(model.toAbsolutePath());
        Path file = folder.resolve(relative).toRealPath();
        // Download caches link both the model and its weights into one store of blobs.
        if (!file.startsWith(folder.toRealPath()) && !file.startsWith(folderOf(model.toRealPath()))) {
            throw outside(location);
        }
        if (!Files.isRegularFile(file)) {
            throw new InvalidModelException("its external data \"" + location + "\" is not a file");
        }
        return file;
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNull(file.getParent());
    }

    private static InvalidModelException outside(String location) {
        return new InvalidModelException("its external data \"" + location
                + "\" leaves the model's folder, which is refused; keep weights beside the model");
    }
}
