package dev.tensite.formats.onnx.file;

import com.google.protobuf.Message;
import dev.tensite.TensiteException;
import dev.tensite.core.model.ModelSource;
import dev.tensite.formats.onnx.wire.EntryProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Copies a model with its external data, to where nobody writes over them while they are mapped. */
public final class DetachedCopy {
    private DetachedCopy() {}

    /** Does what {@link dev.tensite.core.model.ModelFormat#detach} describes. */
    public static Path of(Path model, Path folder, Consumer<Path> reading) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = ModelSource.of(model, arena).bytes();
            Set<String> locations = new TreeSet<>();
            collect(ModelFile.parseModel(bytes), locations);
            if (locations.isEmpty()) {
                return model;
            }
            Files.createDirectories(folder);
            for (String location : locations) {
                copyData(model, location, folder, reading);
            }
            // From the bytes that named the data, which the file may no longer hold.
            Path copy = Files.createTempFile(folder, "model", ".onnx");
            try (FileChannel channel = FileChannel.open(copy, StandardOpenOption.WRITE)) {
                for (ByteBuffer rest = bytes.asByteBuffer(); rest.hasRemaining(); ) {
                    channel.write(rest);
                }
            }
            return copy;
        } catch (IOException e) {
            throw new TensiteException("cannot copy the model's external data to the temporary folder: " + e, e);
        }
    }

    private static void copyData(Path model, String location, Path folder, Consumer<Path> reading) throws IOException {
        Path source;
        try {
            reading.accept(model.resolveSibling(location));
            source = ExternalData.locate(model, location);
        } catch (IOException | InvalidPathException e) {
            throw ExternalData.unreadable(location, e);
        }
        Path target = folder.resolve(location).normalize();
        if (Files.notExists(target)) {
            Files.createDirectories(Objects.requireNonNull(target.getParent()));
            Files.copy(source, target);
        }
    }

    /** Tensors occur in graphs, attributes, functions and sparse tensors, so this goes by the schema. */
    private static void collect(Object value, Set<String> locations) {
        switch (value) {
            case TensorProto tensor -> {
                if (tensor.getDataLocation() == TensorDecoder.EXTERNAL) {
                    tensor.getExternalDataList().stream()
                            .filter(entry -> entry.getKey().equals("location"))
                            .map(EntryProto::getValue)
                            .forEach(locations::add);
                }
            }
            case Message message -> message.getAllFields().values().forEach(field -> collect(field, locations));
            case List<?> repeated -> repeated.forEach(element -> collect(element, locations));
            default -> {}
        }
    }
}
