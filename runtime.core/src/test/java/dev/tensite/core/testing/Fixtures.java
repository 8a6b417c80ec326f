package dev.tensite.core.testing;

import dev.tensite.ElementType;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.model.ModelDefinition;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.model.ModelSummary;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A runtime without a framework, and seeded tensors. */
public final class Fixtures {
    private Fixtures() {}

    /** A runtime whose only format treats any bytes as {@code y = x + w}, with the bytes as the float32 weight. */
    public static LocalRuntime runtime(SiteRegistry registry) {
        return new LocalRuntime(registry, new Settings(), new ModelFormat() {
            @Override
            public ModelDefinition read(ModelSource source, WeightScope scope) {
                TensorType type =
                        TensorType.of(ElementType.FLOAT32, (int) (source.bytes().byteSize() / 4));
                return new AddWeight(scope.weight(TensorMemory.adopt(type, source.bytes())));
            }

            @Override
            public ModelSummary inspect(ModelSource source) {
                throw new UnsupportedOperationException();
            }
        });
    }

    private record AddWeight(Constant weight) implements ModelDefinition {
        @Override
        public List<Port> inputs() {
            return List.of(Port.named("x"));
        }

        @Override
        public List<Port> outputs() {
            return List.of(Port.named("y"), Port.named("w"));
        }

        @Override
        public Map<String, String> metadata() {
            return Map.of();
        }

        @Override
        public List<Term> trace(Trace trace, Map<String, Term> inputs, List<String> outputs) {
            Term w = trace.constant(weight);
            return outputs.stream()
                    .map(name -> name.equals("w") ? w : inputs.get("x").add(w))
                    .toList();
        }
    }

    public static TensorType floats(int... shape) {
        return TensorType.of(ElementType.FLOAT32, shape);
    }

    public static Tensor vector(float... values) {
        return Tensor.of(values);
    }

    public static Tensor random(long seed, int... shape) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[(int) floats(shape).size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return Tensor.of(values).reshape(shape);
    }

    public static List<String> operations(Program program) {
        return program.nodes().stream().map(node -> node.operation().id()).toList();
    }
}
