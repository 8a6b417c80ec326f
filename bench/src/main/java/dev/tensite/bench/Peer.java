package dev.tensite.bench;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.tensite.ElementType;
import dev.tensite.Result;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.commands.cases.Tolerance;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A model in ONNX Runtime, with all its optimisations and otherwise its defaults. */
public final class Peer implements AutoCloseable {
    private static final Map<ElementType, OnnxJavaType> TYPES = Map.ofEntries(
            Map.entry(ElementType.FLOAT32, OnnxJavaType.FLOAT),
            Map.entry(ElementType.FLOAT64, OnnxJavaType.DOUBLE),
            Map.entry(ElementType.FLOAT16, OnnxJavaType.FLOAT16),
            Map.entry(ElementType.BFLOAT16, OnnxJavaType.BFLOAT16),
            Map.entry(ElementType.INT8, OnnxJavaType.INT8),
            Map.entry(ElementType.INT16, OnnxJavaType.INT16),
            Map.entry(ElementType.INT32, OnnxJavaType.INT32),
            Map.entry(ElementType.INT64, OnnxJavaType.INT64),
            Map.entry(ElementType.UINT8, OnnxJavaType.UINT8),
            Map.entry(ElementType.BOOL, OnnxJavaType.BOOL));

    private final OrtEnvironment environment = OrtEnvironment.getEnvironment();
    private final OrtSession session;

    private interface Settings {
        void applyTo(OrtSession.SessionOptions options) throws OrtException;
    }

    public Peer(Path model, int threads) {
        this(model, options -> {
            options.setIntraOpNumThreads(threads);
            options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.ALL_OPT);
        });
    }

    private Peer(Path model, Settings settings) {
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            settings.applyTo(options);
            session = environment.createSession(model.toString(), options);
        } catch (OrtException failure) {
            throw failed(failure);
        }
    }

    /** ONNX Runtime's JSON profile of one call with no optimisation, which gives the shapes at every node that ran. */
    public static String profile(Path model, Map<String, Tensor> inputs) throws IOException {
        Path folder = Files.createTempDirectory("tensite-profile");
        Settings asWritten = options -> {
            options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
            // A packed weight would be missing from its node's inputs.
            options.addConfigEntry("session.disable_prepacking", "1");
            options.enableProfiling(folder.resolve("call").toString());
        };
        try (Peer peer = new Peer(model, asWritten);
                Call call = peer.bind(inputs)) {
            call.run();
            Path file = Path.of(peer.session.endProfiling());
            String profile = Files.readString(file);
            Files.delete(file);
            Files.delete(folder);
            return profile;
        } catch (OrtException failure) {
            throw failed(failure);
        }
    }

    /** Copies inputs to ONNX Runtime's memory once, so that a timed call pays for no conversion. */
    public Call bind(Map<String, Tensor> inputs) {
        Map<String, OnnxTensor> bound = new HashMap<>();
        inputs.forEach((name, tensor) -> bound.put(name, toPeer(tensor)));
        return new Call(bound);
    }

    private OnnxTensor toPeer(Tensor tensor) {
        OnnxJavaType type = TYPES.get(tensor.elementType());
        if (type == null) {
            throw new UnsupportedException("ONNX Runtime's Java API takes no " + tensor.elementType());
        }
        ByteBuffer bytes = ByteBuffer.allocateDirect(
                        Math.toIntExact(tensor.type().byteSize()))
                .order(ByteOrder.nativeOrder());
        tensor.copyTo(MemorySegment.ofBuffer(bytes));
        try {
            return OnnxTensor.createTensor(
                    environment,
                    bytes,
                    IntStream.of(tensor.shape()).asLongStream().toArray(),
                    type);
        } catch (OrtException failure) {
            throw failed(failure);
        }
    }

    private static Tensor fromPeer(OnnxValue value) {
        OnnxTensor tensor = (OnnxTensor) value;
        ElementType type = TYPES.entrySet().stream()
                .filter(entry -> entry.getValue() == tensor.getInfo().type)
                .findFirst()
                .orElseThrow(() -> new UnsupportedException("ONNX Runtime returned " + tensor.getInfo()))
                .getKey();
        int[] shape = LongStream.of(tensor.getInfo().getShape())
                .mapToInt(Math::toIntExact)
                .toArray();
        return Tensor.copyOf(TensorType.of(type, shape), MemorySegment.ofBuffer(tensor.getByteBuffer()));
    }

    private static TensiteException failed(OrtException failure) {
        return new TensiteException("ONNX Runtime failed: " + failure.getMessage(), failure);
    }

    @Override
    public void close() {
        try {
            session.close();
        } catch (OrtException failure) {
            throw failed(failure);
        }
    }

    /** The model with one set of inputs. */
    public final class Call implements Runnable, AutoCloseable {
        private final Map<String, OnnxTensor> inputs;

        private Call(Map<String, OnnxTensor> inputs) {
            this.inputs = inputs;
        }

        /** Computes the outputs and drops them, without the copy to the Java heap that a real caller would make. */
        @Override
        public void run() {
            try {
                session.run(inputs).close();
            } catch (OrtException failure) {
                throw failed(failure);
            }
        }

        /** Runs the call, and returns one of ONNX Runtime's outputs. */
        public Tensor output(String name) {
            try (OrtSession.Result theirs = session.run(inputs)) {
                return fromPeer(theirs.get(name).orElseThrow());
            } catch (OrtException failure) {
                throw failed(failure);
            }
        }

        /** Computes the outputs and copies them to the Java heap, where Tensite's are. */
        public void runAndRead() {
            try (OrtSession.Result result = session.run(inputs)) {
                result.forEach(output -> ((OnnxTensor) output.getValue()).getByteBuffer());
            } catch (OrtException failure) {
                throw failed(failure);
            }
        }

        /** Says how a result differs from ONNX Runtime's; empty if all outputs agree. */
        public Optional<String> difference(Result ours, Tolerance tolerance) {
            try (OrtSession.Result theirs = session.run(inputs)) {
                return ours.names().stream()
                        .flatMap(name -> tolerance
                                .difference(
                                        ours.get(name),
                                        fromPeer(theirs.get(name).orElseThrow()))
                                .map(how -> "output \"" + name + "\" " + how)
                                .stream())
                        .findFirst();
            } catch (OrtException failure) {
                throw failed(failure);
            }
        }

        @Override
        public void close() {
            inputs.values().forEach(OnnxTensor::close);
        }
    }
}
