package dev.tensite.formats.onnx.testing;

import ai.onnxruntime.OnnxJavaType;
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
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs a model on ONNX Runtime, without its graph optimisations. */
public final class Peer {
    private static final Map<ElementType, OnnxJavaType> TYPES = Map.of(
            ElementType.FLOAT32, OnnxJavaType.FLOAT,
            ElementType.FLOAT64, OnnxJavaType.DOUBLE,
            ElementType.FLOAT16, OnnxJavaType.FLOAT16,
            ElementType.INT8, OnnxJavaType.INT8,
            ElementType.UINT8, OnnxJavaType.UINT8,
            ElementType.INT16, OnnxJavaType.INT16,
            ElementType.INT32, OnnxJavaType.INT32,
            ElementType.INT64, OnnxJavaType.INT64,
            ElementType.BOOL, OnnxJavaType.BOOL);

    private Peer() {}

    public static List<Tensor> run(ModelProto model, Map<String, Tensor> inputs) throws OrtException {
        Map<String, OnnxTensor> given = new HashMap<>();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            for (Map.Entry<String, Tensor> input : inputs.entrySet()) {
                given.put(input.getKey(), copy(input.getValue()));
            }
            options.setIntraOpNumThreads(1);
            options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
            options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            try (OrtSession session = OrtEnvironment.getEnvironment().createSession(model.toByteArray(), options);
                    OrtSession.Result result = session.run(given)) {
                return IntStream.range(0, result.size())
                        .mapToObj(output -> copy((OnnxTensor) result.get(output)))
                        .toList();
            }
        } finally {
            given.values().forEach(OnnxTensor::close);
        }
    }

    private static OnnxTensor copy(Tensor tensor) throws OrtException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(
                        Math.toIntExact(tensor.type().byteSize()))
                .order(ByteOrder.nativeOrder());
        tensor.copyTo(MemorySegment.ofBuffer(bytes));
        long[] shape = Arrays.stream(tensor.type().shape()).asLongStream().toArray();
        return OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), bytes, shape, TYPES.get(tensor.elementType()));
    }

    private static Tensor copy(OnnxTensor tensor) {
        ElementType type = TYPES.keySet().stream()
                .filter(candidate -> TYPES.get(candidate) == tensor.getInfo().type)
                .findFirst()
                .orElseThrow();
        int[] shape = Arrays.stream(tensor.getInfo().getShape())
                .mapToInt(Math::toIntExact)
                .toArray();
        return Tensor.copyOf(TensorType.of(type, shape), MemorySegment.ofBuffer(tensor.getByteBuffer()));
    }
}
