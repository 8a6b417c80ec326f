package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.site.CallContext;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Work that follows only the shapes of the inputs. */
class InvariantsTest {
    private final CpuSite site = new CpuSite(Kernels.plain());

    @AfterEach
    void close() {
        site.close();
    }

    /** A table by distance, too large to be folded. */
    private static Term distances(Term x, int shift) {
        Term positions = x.trace().iota(x.extent(0));
        return positions.unsqueeze(1).sub(positions).add(shift).cast(ElementType.FLOAT32);
    }

    /** The table is made three times. The product could overwrite it as its addend, and it is an output too. */
    private static Example layers(int length) {
        return Example.of(length, new int[] {length, length}, (x, _) -> {
            Term table = distances(x, 1);
            Term first = x.matmul(distances(x, 1)).div(length);
            return List.of(first.matmul(x.matmul(table)).add(table), distances(x, 1));
        });
    }

    private List<String> kernelsOf(Executable executable, Example example, List<Tensor> wanted) {
        Recorder recorder = new Recorder();
        assertThat(executable.run(example.inputs(), recorder)).isEqualTo(wanted);
        return recorder.kernels;
    }

    @Test
    void isDoneOnceUntilAnotherProgramHasRun() {
        Example example = layers(80);
        example.assertAgrees(site, 1e-5);
        List<Tensor> wanted = example.runOn(site, CallContext.unobserved());
        Example plain = Example.of(
                1, new int[] {90, 90}, (x, _) -> List.of(x.neg().matmul(x).neg().matmul(x)));
        try (Executable executable = example.prepare(site, PrepareOptions.defaults())) {
            for (Example between : List.of(plain, layers(70), layers(200))) {
                between.runOn(site, CallContext.unobserved());
                // Three steps make the table.
                assertThat(kernelsOf(executable, example, wanted))
                        .filteredOn("elementwise"::equals)
                        .hasSize(3);
                assertThat(kernelsOf(executable, example, wanted)).containsOnly("matmul");
            }
            site.trimMemory();
            assertThat(kernelsOf(executable, example, wanted)).contains("elementwise");
        }
    }

    @Test
    void aCopyOfAnExpandedRowCountsInFull() {
        Example example = Example.of(1, new int[] {200, 1, 800}, (x, source) -> {
            Term sum = x;
            for (int layer = 0; layer < 20; layer++) {
                Term repeated = source.weight(400).broadcastTo(400, 400).transpose(1, 0);
                sum = sum.add(repeated.reshape(x.shape())).reverse(0);
            }
            return List.of(sum);
        });
        try (Executable executable =
                example.prepare(site, PrepareOptions.defaults().withMaxCallBytes(4 << 20))) {
            assertThat(executable.run(example.inputs(), CallContext.unobserved()))
                    .hasSize(1);
        }
    }

    @Test
    void isNotKeptIfItWouldTakeMuchMoreMemory() {
        Example example = Example.of(
                1,
                new int[] {400},
                (x, _) -> IntStream.range(0, 40)
                        .mapToObj(shift -> distances(x, shift).matmul(x.unsqueeze(1)))
                        .toList());
        List<Tensor> wanted = example.runOn(site, CallContext.unobserved());
        try (Executable executable =
                example.prepare(site, PrepareOptions.defaults().withMaxCallBytes(4 << 20))) {
            assertThat(kernelsOf(executable, example, wanted)).isEqualTo(kernelsOf(executable, example, wanted));
        }
    }
}
