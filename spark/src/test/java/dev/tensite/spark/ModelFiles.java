package dev.tensite.spark;

import com.google.protobuf.TextFormat;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small ONNX files. */
final class ModelFiles {
    static final int FLOAT32 = 1;
    static final int UINT8 = 2;
    static final int INT64 = 7;
    static final int BOOL = 9;
    static final int FLOAT16 = 10;

    private ModelFiles() {}

    /** An input or an output, whose dimensions are numbers or names. */
    static String port(String kind, String name, int type, Object... dimensions) {
        String shape = Stream.of(dimensions)
                .map(size -> size instanceof Integer
                        ? "dim { dim_value: " + size + " }"
                        : "dim { dim_param: '" + size + "' }")
                .collect(Collectors.joining());
        return kind + " { name: '" + name + "' type { tensor_type { elem_type: " + type + " shape { " + shape
                + " } } } }";
    }

    static Path write(Path file, String... graph) throws IOException {
        String text = "ir_version: 8 opset_import { version: 17 } graph { " + String.join(" ", graph) + " }";
        return Files.write(file, TextFormat.parse(text, ModelProto.class).toByteArray());
    }

    /** Looks up {@code ids} in a table of 10, 20 and 30, which lies in a file of its own. */
    static Path lookUp(Path folder, String location) throws IOException {
        ByteBuffer table = ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN);
        table.putFloat(10).putFloat(20).putFloat(30);
        Files.createDirectories(folder.resolve(location).getParent());
        Files.write(folder.resolve(location), table.array());
        return write(
                folder.resolve("lookup.onnx"),
                "initializer { name: 'table' data_type: 1 dims: 3 data_location: 1",
                "external_data { key: 'location' value: '" + location + "' } }",
                "node { op_type: 'Gather' input: 'table' input: 'ids' output: 'found' }",
                port("input", "ids", INT64, "batch", "length"),
                port("output", "found", FLOAT32, "batch", "length"));
    }
}
