package dev.tensite.formats.fuzz;

import com.google.protobuf.TextFormat;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import dev.tensite.formats.tensor.TensorFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Writes the sound files from which the fuzzer starts. */
public final class Seeds {
    private static final String SIGNATURE = """
            input { name: "x" type { tensor_type { elem_type: 1 shape { dim { dim_param: "n" } dim { dim_value: 2 } } } } }
            output { name: "y" type { tensor_type { elem_type: 1 } } }
            """;

    private static final List<String> TENSORS = List.of(
            "name: 'w' data_type: 1 dims: [2, 2] float_data: [1, 2, 3, 4]",
            "name: 'w' data_type: 10 dims: 2 raw_data: 'abcd'",
            "name: 'w' data_type: 1 dims: [1024, 2] raw_data: '" + "abcd".repeat(2048) + "'",
            "name: 'w' data_type: 7 int64_data: -1",
            "name: 'w' data_type: 9 dims: 2 int32_data: [0, 1]");

    private static final List<String> GRAPHS = List.of("""
            sparse_initializer {
              dims: [2, 2]
              values { name: "w" data_type: 1 dims: 1 float_data: 5 }
              indices { data_type: 7 dims: [1, 2] int64_data: [1, 0] }
            }
            node { op_type: "Gemm" input: ["x", "w", ""] output: "y" attribute { name: "alpha" type: FLOAT f: 2 } }
            """, """
            node { op_type: "Constant" output: "c" attribute { name: "value" type: TENSOR t { data_type: 9 int32_data: 1 } } }
            node {
              op_type: "If" input: "c" output: "y"
              attribute { name: "then_branch" type: GRAPH g { node { op_type: "Neg" input: "x" output: "a" } output { name: "a" } } }
              attribute { name: "else_branch" type: GRAPH g { node { op_type: "Abs" input: "x" output: "b" } output { name: "b" } } }
            }
            """, """
            node { op_type: "Constant" output: "n" attribute { name: "value_int" type: INT i: 3 } }
            node {
              op_type: "Loop" input: ["n", "", "x"] output: "y"
              attribute { name: "body" type: GRAPH g {
                input { name: "i" } input { name: "c" } input { name: "s" } output { name: "c" } output { name: "t" }
                node { op_type: "Add" input: ["s", "x"] output: "t" }
              } }
            }
            """, """
            node { op_type: "Turn" domain: "local" input: "x" output: "y" attribute { name: "order" type: INTS ints: [1, 0] } }
            """);

    private static final String HEADER = """
            ir_version: 10 producer_name: "seeds" metadata_props { key: "k" value: "v" }
            opset_import { version: 18 } opset_import { domain: "local" version: 1 }
            functions {
              name: "Turn" domain: "local" input: "a" output: "b" attribute: "order" opset_import { version: 18 }
              node { op_type: "Transpose" input: "a" output: "b" attribute { name: "perm" type: INTS ref_attr_name: "order" } }
            }
            """;

    private Seeds() {}

    /** Takes a format and a folder. */
    public static void main(String[] arguments) throws IOException {
        write(arguments[0], Path.of(arguments[1]));
    }

    static List<Path> write(String format, Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        Supplier<Path> next = () -> {
            files.add(folder.resolve("seed" + files.size() + "." + format));
            return files.getLast();
        };
        switch (format) {
            case "onnx" -> {
                String product = "node { op_type: 'MatMul' input: ['x', 'w'] output: 'y' } initializer { %s }";
                for (String graph : Stream.concat(
                                GRAPHS.stream(), TENSORS.stream().map(product::formatted))
                        .toList()) {
                    String model = HEADER + "graph { " + SIGNATURE + graph + " }";
                    Files.write(
                            next.get(),
                            TextFormat.parse(model, ModelProto.class).toByteArray());
                }
            }
            case "pb" -> {
                for (String tensor : TENSORS) {
                    Files.write(
                            next.get(),
                            TextFormat.parse(tensor, TensorProto.class).toByteArray());
                }
            }
            default -> {
                for (ElementType type :
                        List.of(ElementType.FLOAT32, ElementType.INT64, ElementType.UINT8, ElementType.BOOL)) {
                    writeTensors(format, type, next);
                }
            }
        }
        return files;
    }

    private static void writeTensors(String format, ElementType type, Supplier<Path> next) throws IOException {
        SequencedMap<String, Tensor> tensors = new LinkedHashMap<>();
        tensors.put("matrix", Tensor.of(new int[] {0, 1, 2, 3, 4, 5}, 2, 3).cast(type));
        if (!format.equals("npy")) {
            tensors.put("scalar", Tensor.scalar(1.5));
            tensors.put("empty", Tensor.zeros(TensorType.of(type, 0, 4)));
        }
        Path file = next.get();
        TensorFiles.write(file, tensors);
        if (format.equals("npz")) {
            compress(file, next.get());
        } else if (format.equals("npy")) {
            String plain = Files.readString(file, StandardCharsets.ISO_8859_1);
            String foreign = plain.replace("False", "True ").replace("'<", "'>");
            Files.writeString(next.get(), foreign, StandardCharsets.ISO_8859_1);
        }
    }

    private static void compress(Path stored, Path compressed) throws IOException {
        try (ZipInputStream in = new ZipInputStream(Files.newInputStream(stored));
                ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(compressed))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                out.putNextEntry(new ZipEntry(entry.getName()));
                in.transferTo(out);
            }
        }
    }
}
