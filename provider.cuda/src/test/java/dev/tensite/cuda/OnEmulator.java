package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.cuda.driver.Context;
import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.cuda.driver.DriverLibrary;
import dev.tensite.cuda.driver.Gpu;
import dev.tensite.cuda.driver.NoGpuException;
import dev.tensite.cuda.run.Engine;
import dev.tensite.emulator.Counters;
import dev.tensite.emulator.Emulator;
import dev.tensite.emulator.Machine;
import dev.tensite.emulator.Resources;
import dev.tensite.program.Constant;
import dev.tensite.program.Fold;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A site on a fresh emulated driver. Every test ends by showing that the driver was used well and got all back. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(300)
abstract class OnEmulator {
    static final int MIB = 1 << 20;

    Emulator gpu;
    CudaSite site;

    /** After a sticky error the driver frees nothing. */
    boolean ruined;

    void start(String... settings) {
        start(Machine.standard(), Engine.Sizes.USUAL, settings);
    }

    void start(Machine machine, Engine.Sizes sizes, String... settings) {
        gpu = Emulator.start(machine);
        try {
            Gpu first = DriverLibrary.findGpus().getFirst();
            site = new CudaSite("cuda", first, sizes);
            // The last release of a context frees all that is in it, which would hide a leak.
            DeviceBlock.allocate(new Context("keeper", first), 1).close();
        } catch (NoGpuException e) {
            throw new AssertionError(e);
        }
        site.configure(Stream.of(settings)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }

    @AfterEach
    void stop() {
        try (Emulator closing = gpu) {
            closing.faults().clear();
            site.close();
            assertThat(closing.violations()).isEmpty();
            if (!ruined) {
                assertThat(closing.resources()).isEqualTo(new Resources(0, 0, 0, 0, 0, 0, 1));
            }
        }
    }

    /** What the driver did during some work. */
    Counters during(Runnable work) {
        Counters before = gpu.counters();
        work.run();
        return gpu.counters().minus(before);
    }

    /** A prepared program of one input, which checks each result against the reference interpreter. */
    final class Subject implements AutoCloseable {
        final Program program;
        final Executable executable;

        Subject(Program traced) {
            program = traced;
            executable = site.prepare(Lowering.lower(traced, site.card().operations()), PrepareOptions.defaults());
        }

        /** Small whole numbers keep sums and products exact. */
        Tensor input(int seed) {
            return wholeNumbers(seed, program.inputs().getFirst().type().shape());
        }

        void run(int seed) {
            check(input(seed));
        }

        void check(Tensor input) {
            List<Tensor> expected = Interpreter.run(program, List.of(input), CallContext.unobserved());
            List<Tensor> actual = executable.run(List.of(input), CallContext.unobserved());
            assertThat(actual).hasSameSizeAs(expected);
            for (int i = 0; i < actual.size(); i++) {
                assertThat(actual.get(i).toFloatArray())
                        .isEqualTo(expected.get(i).toFloatArray());
            }
        }

        @Override
        public void close() {
            executable.close();
        }
    }

    static Tensor wholeNumbers(int seed, int... shape) {
        Random random = new Random(seed);
        float[] values = new float[IntStream.of(shape).reduce(1, Math::multiplyExact)];
        for (int i = 0; i < values.length; i++) {
            values[i] = 1 + random.nextInt(9);
        }
        return Tensor.of(values, shape);
    }

    static Program trace(WeightScope scope, UnaryOperator<Term> body, int... shape) {
        TensorType type = TensorType.of(ElementType.FLOAT32, shape);
        return Trace.program(scope, List.of(type), (_, inputs) -> List.of(body.apply(inputs.getFirst())));
    }

    Subject subject(UnaryOperator<Term> body, int... shape) {
        return new Subject(trace(new WeightScope("test"), body, shape));
    }

    /** A model of a few kernels and one weight, for any number of rows. */
    final class Layer {
        static final int WIDTH = 16;

        final WeightScope scope = new WeightScope("layer");
        final Constant weight;

        Layer() {
            this(WIDTH);
        }

        /** Only the weight's first rows are read, so that it can be large and the work small. */
        Layer(int weightRows) {
            weight = scope.weight(wholeNumbers(weightRows, weightRows, WIDTH));
        }

        Subject rows(int rows) {
            return new Subject(trace(
                    scope,
                    x -> {
                        Term positions = x.reduce(Fold.MAX, 1).reshape(rows).cast(ElementType.INT64);
                        return x.add(x.trace().constant(weight).gather(0, positions));
                    },
                    rows,
                    WIDTH));
        }
    }
}
