package dev.tensite.formats.onnx.file;

import static dev.tensite.formats.onnx.testing.NodeBuilder.node;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.load;
import static dev.tensite.formats.onnx.testing.Tensors.floats;
import static dev.tensite.formats.onnx.testing.Tensors.longs;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.Model;
import dev.tensite.TensorType;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.wire.EntryProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExternalDataTest {
    @TempDir
    Path root;

    /** Looks up elements of a matrix that lies in another file, after an odd number of bytes. */
    private static byte[] lookup(String location, int rows, int columns) {
        TensorProto.Builder table = GraphBuilder.header("table", TensorType.of(ElementType.FLOAT32, rows, columns))
                .setDataLocation(1)
                .addExternalData(EntryProto.newBuilder().setKey("location").setValue(location))
                .addExternalData(EntryProto.newBuilder().setKey("offset").setValue("3"));
        return new GraphBuilder()
                .inputs("rows")
                .weight(table.build())
                .add(node("Gather", "table", "rows").to("y"))
                .outputs("y")
                .model(13)
                .toByteArray();
    }

    private Path file(String name) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return file;
    }

    private Path model(String name, String location) throws IOException {
        return Files.write(file(name), lookup(location, 2, 2));
    }

    /** Writes only the table's last two elements, which leaves the rest a hole. */
    private Path weights(String name, long elements) throws IOException {
        try (FileChannel channel = FileChannel.open(file(name), CREATE_NEW, WRITE, SPARSE)) {
            ByteBuffer last = ByteBuffer.allocate(8)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putFloat(6)
                    .putFloat(7);
            channel.write(last.flip(), 3 + 4 * (elements - 2));
        }
        return file(name);
    }

    private static void assertAnswers(Path file) {
        try (Model model = load(file)) {
            assertThat(model.run(longs(-1, 0)).get(0))
                    .isEqualTo(floats(6, 7, 0, 0).reshape(2, 2));
        }
    }

    private static void assertRefused(Path file, String cause) {
        assertThatThrownBy(() -> load(file))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void weightsAreFoundBesideTheModel() throws IOException {
        weights("models/data/weights.bin", 4);
        assertAnswers(model("models/model.onnx", "data/weights.bin"));
    }

    @Test
    void pathsNeedNotBeAscii() throws IOException {
        weights("模型 größe/权重.bin", 4);
        assertAnswers(model("模型 größe/modèle.onnx", "权重.bin"));
    }

    @Test
    void aModelAboveTwoGibibytesIsMapped() throws IOException {
        int rows = 400_000_000;
        weights("weights.bin", 2L * rows);
        assertAnswers(Files.write(file("model.onnx"), lookup("weights.bin", rows, 2)));
    }

    @Test
    void aLocationThatLeavesTheFolderIsRefused() throws IOException {
        Path outside = weights("outside.bin", 4);
        Files.createSymbolicLink(file("models/link.bin"), outside);
        for (String location : List.of("../outside.bin", "a/../../outside.bin", outside.toString(), "link.bin")) {
            assertRefused(model("models/model.onnx", location), "leaves the model's folder");
        }
    }

    @Test
    void aDownloadCacheMayLinkBothFilesIntoOneStore() throws IOException {
        Files.createSymbolicLink(file("snapshot/weights.bin"), weights("blobs/2", 4));
        assertAnswers(Files.createSymbolicLink(file("snapshot/model.onnx"), model("blobs/1", "weights.bin")));
    }

    @Test
    void unusableWeightsAreExplained() throws IOException {
        assertRefused(model("model.onnx", "weights.bin"), "\"weights.bin\" is missing");
        weights("weights.bin", 3);
        assertRefused(model("model.onnx", "weights.bin"), "truncated");
        Files.writeString(file("pointer.bin"), "version https://git-lfs.github.com/spec/v1\n");
        assertRefused(Files.write(file("model.onnx"), lookup("pointer.bin", 100, 100)), "Git LFS pointer");
        assertThatThrownBy(() -> load(lookup("weights.bin", 2, 2)))
                .hasMessageContaining("load the model from its path");
    }
}
