package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.core.composite.Softmax;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.VectorSource;
import dev.tensite.cpu.simd.VectorKernels;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Attention and its masks. */
class AttentionTest {
    private final CpuSite site = new CpuSite(Kernels.plain());

    @AfterEach
    void close() {
        site.close();
    }

    /** Attention of some queries to keys of which the mask admits the first few, after a change to the keys or values. */
    private static Example padded(
            int length, int admitted, double hiding, UnaryOperator<Term> onKeys, UnaryOperator<Term> onValues) {
        return Example.of(4, new int[] {length, 8}, (x, source) -> {
            Term positions = x.trace().iota(length);
            Term mask = positions.lessThan(positions.scalar(admitted)).select(x.scalar(0), x.scalar(hiding));
            Term scores = source.weight(7, 8).matmul(onKeys.apply(x).transpose(1, 0));
            return List.of(Softmax.of(scores.add(mask), -1).matmul(onValues.apply(x)));
        });
    }

    private static UnaryOperator<Term> withLastRow(double value) {
        return x -> x.slice(0, 0, x.extent(0) - 1).pad(new int[2], new int[] {1, 0}, x.scalar(value));
    }

    @ParameterizedTest
    @CsvSource({"100, 1", "100, 33", "100, 99", "100, 0", "1100, 370", "1100, 700"})
    void paddingChangesNoResult(int length, int admitted) {
        Example example = padded(length, admitted, -Float.MAX_VALUE, x -> x, x -> x);
        assertThat(example.assertAgrees(site, 1e-5).kernels).contains("attention");
    }

    @ParameterizedTest
    @CsvSource({"1e5, 0", "NaN, 0", "Infinity, 0", "0, NaN", "0, -Infinity"})
    void aHiddenKeyStillCountsIfItIsHugeOrNotFinite(double key, double value) {
        padded(100, 20, -10_000, withLastRow(key), withLastRow(value)).assertAgrees(site, 1e-5);
    }

    @Test
    void paddingIsNotScored() {
        LongAdder weighed = new LongAdder();
        VectorSource vectors = new VectorKernels();
        VectorSource counting = new VectorSource() {
            @Override
            public int lanes() {
                return vectors.lanes();
            }

            @Override
            public Kernel create(KernelSpec spec) {
                Kernel kernel = vectors.create(spec);
                return a -> {
                    weighed.add(spec instanceof KernelSpec.RowSoftmax ? (long) a.rows * a.columns : 0);
                    kernel.run(a);
                };
            }
        };
        try (CpuSite counted = new CpuSite(Kernels.cold(counting))) {
            padded(256, 63, -10_000, x -> x, x -> x).assertAgrees(counted, 1e-5);
        }
        assertThat(weighed.sum()).isEqualTo(7 * 64);
    }

    @Test
    void layersShareOneMaskOfPaddingAndPosition() {
        Example example = Example.of(2, new int[] {3, 20, 10}, (x, source) -> {
            Term position = source.weight(20, 20, 3).add(x.mean(0, 1, 2)).transpose(2, 0, 1);
            Term padding = x.mean(0, 2).transpose(0, 2, 1);
            Term state = x;
            for (int layer = 0; layer < 3; layer++) {
                Term scores = state.matmul(state.transpose(0, 2, 1)).mul(0.1);
                state = Softmax.of(padding.add(scores.add(position)), -1).matmul(state);
            }
            return List.of(state);
        });
        List<String> kernels = example.assertAgrees(site, 1e-5).kernels;
        assertThat(kernels.subList(kernels.indexOf("attention"), kernels.lastIndexOf("attention") + 1))
                .containsExactly("attention", "attention", "attention");
    }

    /** Scores that start from such a mask would be rounded to a thousandth after every term. */
    @Test
    void aMaskThatHidesEveryKeyIsAddedLast() {
        Example example = Example.of(3, new int[] {2, 9, 64}, (x, source) -> {
            Term scores = x.matmul(source.weight(64, 7)).mul(0.125);
            Term mask = source.weight(7).mul(0).sub(10_000);
            return List.of(Softmax.of(scores.add(mask), -1).matmul(source.weight(7, 5)));
        });
        assertThat(example.assertAgrees(site, 1e-5).kernels).contains("attention");
    }
}
