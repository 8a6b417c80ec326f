package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Conv;
import dev.tensite.program.Ints;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Window;
import dev.tensite.site.CallContext;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;

/** A traced program with seeded inputs, which can be run on a site and on the reference interpreter. */
record Example(WeightScope scope, Program program, List<Tensor> inputs) {
    /** Supplies the operands of a program while it is traced. */
    record Source(Trace trace, Random random) {
        Term weight(int... shape) {
            return trace.constant(trace.scope().weight(gaussian(random, shape)));
        }
    }

    static Tensor gaussian(Random random, int... shape) {
        float[] values =
                new float[(int) TensorType.of(ElementType.FLOAT32, shape).size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return Tensor.of(values, shape).reshape(shape);
    }

    static Example of(long seed, int[] shape, BiFunction<Term, Source, List<Term>> steps) {
        Random random = new Random(seed);
        return of(random, gaussian(random, shape), steps);
    }

    static Example of(Random random, Tensor input, BiFunction<Term, Source, List<Term>> steps) {
        WeightScope scope = new WeightScope("example");
        Program program = Trace.program(
                scope,
                List.of(input.type()),
                (trace, terms) -> steps.apply(terms.getFirst(), new Source(trace, random)));
        return new Example(scope, program, List.of(input));
    }

    static Term conv(Term x, Term weights, int stride, int pad, int groups) {
        int axes = x.rank() - 2;
        Ints size = Ints.of(Arrays.copyOfRange(weights.shape(), 2, x.rank()));
        Ints pads = Ints.repeat(pad, axes);
        Window window = new Window(size, Ints.repeat(stride, axes), Ints.repeat(1, axes), pads, pads);
        return x.trace().apply(new Conv(window, groups), x, weights);
    }

    Executable prepare(CpuSite site, PrepareOptions options) {
        return site.prepare(Lowering.lower(program, site.card().operations()), options);
    }

    List<Tensor> runOn(CpuSite site, CallContext context) {
        try (Executable executable = prepare(site, PrepareOptions.defaults())) {
            return executable.run(inputs, context);
        }
    }

    /** Checks each output to within a share of its largest finite element, and returns the kernels that ran. */
    Recorder assertAgrees(CpuSite site, double share) {
        Recorder recorder = new Recorder();
        List<Tensor> actual = runOn(site, recorder);
        site.release(scope);
        List<Tensor> expected =
                Interpreter.run(Lowering.lower(program, Operation.PRIMITIVES), inputs, CallContext.unobserved());
        for (int output = 0; output < expected.size(); output++) {
            assertThat(actual.get(output).type()).isEqualTo(expected.get(output).type());
            float[] wanted = expected.get(output).cast(ElementType.FLOAT32).toFloatArray();
            float[] got = actual.get(output).cast(ElementType.FLOAT32).toFloatArray();
            double largest = 1;
            for (float value : wanted) {
                largest = Float.isFinite(value) ? Math.max(largest, Math.abs(value)) : largest;
            }
            for (int i = 0; i < wanted.length; i++) {
                if (Float.compare(got[i], wanted[i]) != 0 && !(Math.abs(got[i] - wanted[i]) <= share * largest)) {
                    throw new AssertionError("output %d has %s at %d but should have %s, in%n%s"
                            .formatted(output, got[i], i, wanted[i], program));
                }
            }
        }
        return recorder;
    }
}
