package dev.tensite.itest.differential;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** ONNX Runtime without its optimisations, as the judge of what a node gives. */
final class Oracle {
    private Oracle() {}

    /** The outputs of a model that has no inputs; empty if ONNX Runtime finds it invalid or lacks a kernel. */
    static Optional<List<Tensor>> evaluate(ModelProto model) {
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
            options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            options.setIntraOpNumThreads(1);
            try (OrtSession session = environment.createSession(model.toByteArray(), options);
                    OrtSession.Result result = session.run(Map.of())) {
                return Optional.of(IntStream.range(0, result.size())
                        .mapToObj(i -> copy((OnnxTensor) result.get(i)))
                        .toList());
            }
        } catch (OrtException _) {
            return Optional.empty();
        }
    }

    private static Tensor copy(OnnxTensor tensor) {
        String spelling = tensor.getInfo().onnxType.name().replaceAll(".*_", "");
        String name = Map.of("FLOAT", "float32", "DOUBLE", "float64").getOrDefault(spelling, spelling);
        ElementType elementType = ElementType.values().stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow();
        int[] shape = LongStream.of(tensor.getInfo().getShape())
                .mapToInt(Math::toIntExact)
                .toArray();
        TensorType type = TensorType.of(elementType, shape);
        return type.size() == 0
                ? Tensor.zeros(type)
                : Tensor.copyOf(type, MemorySegment.ofBuffer(tensor.getByteBuffer()));
    }
}
