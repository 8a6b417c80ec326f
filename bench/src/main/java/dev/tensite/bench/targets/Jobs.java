package dev.tensite.bench.targets;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.bench.MiniLm;
import dev.tensite.commands.cases.TestCase;
import dev.tensite.commands.cases.Tolerance;
import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.OpsetProto;
import dev.tensite.formats.onnx.wire.ValueInfoProto;
import dev.tensite.formats.tensor.TensorFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Where the targets' models and inputs come from: the build, the zoo if one is given, or a few lines here. */
record Jobs(Path checkout, Optional<Path> zoo) {
    private static final int SUMMANDS = 16;

    Job minilm(int batch, int length) {
        return new Job(
                "minilm " + batch + "x" + length,
                new MiniLm(checkout).model(),
                MiniLm.inputs(batch, length),
                MiniLm.TOLERANCE);
    }

    /** A case of the zoo with the inputs in its {@code SET.inputs.npz}; empty if no zoo was given. */
    Optional<Job> fromZoo(String model, String set) {
        return zoo.map(cases -> {
            TestCase testCase = new TestCase(model, cases.resolve(model));
            Map<String, Tensor> inputs = TensorFiles.read(testCase.folder().resolve(set + ".inputs.npz"));
            return new Job(model + " " + set, testCase.model(), inputs, testCase.tolerance());
        });
    }

    Job sum() throws IOException {
        GraphProto.Builder graph = GraphProto.newBuilder()
                .setName("sum")
                .addInput(vector("a"))
                .addInput(vector("b"))
                .addOutput(vector("sum"));
        graph.addNodeBuilder().setOpType("Add").addInput("a").addInput("b").addOutput("sum");
        ModelProto model = ModelProto.newBuilder()
                .setIrVersion(10)
                .addOpsetImport(OpsetProto.newBuilder().setVersion(17))
                .setGraph(graph)
                .build();
        return new Job(
                "add 16 elements",
                Files.write(scratch("sum.onnx"), model.toByteArray()),
                Map.of("a", random(1, SUMMANDS), "b", random(2, SUMMANDS)),
                new Tolerance.PerElement(0, 0));
    }

    private static ValueInfoProto vector(String name) {
        ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
        value.getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(DataTypes.code(ElementType.FLOAT32))
                .getShapeBuilder()
                .addDimBuilder()
                .setDimValue(SUMMANDS);
        return value.build();
    }

    static Tensor random(long seed, int... shape) {
        long size = TensorType.of(ElementType.FLOAT32, shape).size();
        return Tensor.of(new SplittableRandom(seed).doubles(size, -1, 1).toArray())
                .cast(ElementType.FLOAT32)
                .reshape(shape);
    }

    /** Writes a job's inputs where another process can read them. */
    Path inputFile(Job job) {
        Path file = scratch(job.name().replace(' ', '-') + ".npz");
        TensorFiles.write(file, new TreeMap<>(job.inputs()));
        return file;
    }

    Path scratch(String name) {
        return checkout.resolve("bench/target").resolve(name);
    }
}
