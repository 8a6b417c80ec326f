package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.cuda.Network.Example;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.cuda.run.Engine;
import dev.tensite.emulator.Machine;
import dev.tensite.site.CallContext;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import java.util.Arrays;
import java.util.List;

/** Compares programs on the emulated driver with the reference interpreter. */
abstract class KernelTestBase extends OnEmulator {
    /** The multiprocessors of an H100, which decide tiles and teams. */
    static final int H100 = 132;

    void start(int multiprocessors) {
        start(Machine.standard().withMultiprocessors(multiprocessors), Engine.Sizes.USUAL);
    }

    List<Tensor> run(Example example) {
        try (Executable executable = site.prepare(example.lowered(), PrepareOptions.defaults())) {
            return executable.run(example.inputs(), CallContext.unobserved());
        }
    }

    /** Each element must be within a share of its output's largest. */
    void assertAgrees(Example example, double share) {
        List<Tensor> actual = run(example);
        List<Tensor> expected = example.expected();
        for (int i = 0; i < expected.size(); i++) {
            assertThat(actual.get(i).type()).isEqualTo(expected.get(i).type());
            double[] wanted = doubles(expected.get(i));
            double largest = Arrays.stream(wanted).map(Math::abs).max().orElse(0);
            assertThat(doubles(actual.get(i))).as("output %d", i).containsExactly(wanted, within(share * largest));
        }
    }

    static double[] doubles(Tensor tensor) {
        return tensor.cast(ElementType.FLOAT64).toDoubleArray();
    }

    static List<String> kernelsOf(Plan plan) {
        return plan.launches().stream().map(launch -> launch.kernel().name()).toList();
    }
}
