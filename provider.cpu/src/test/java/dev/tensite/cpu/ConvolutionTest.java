package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.program.Fold;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which convolutions are computed, at sizes that need several blocks. */
class ConvolutionTest {
    private final CpuSite site = new CpuSite(Kernels.plain());

    @AfterEach
    void close() {
        site.close();
    }

    @ParameterizedTest
    @CsvSource({
        // batch, channels, height, width, filters, size, stride, pad, groups, kernel
        "1, 32, 12, 12, 32, 3, 1, 1, 1, winograd conv",
        "2, 29, 13, 31, 31, 3, 1, 0, 1, winograd conv",
        "3, 32, 4, 5, 40, 3, 1, 4, 1, winograd conv",
        "1, 389, 10, 10, 29, 3, 1, 1, 1, winograd conv",
        "1, 70, 9, 12, 58, 3, 1, 1, 2, winograd conv",
        "1, 201, 9, 9, 33, 3, 2, 1, 1, conv",
        "2, 21, 11, 6, 35, 3, 1, 1, 7, conv",
        "1, 3, 61, 67, 8, 7, 2, 3, 1, direct conv",
        "2, 21, 11, 13, 35, 3, 1, 1, 7, direct conv",
        "1, 160, 7, 7, 160, 3, 1, 1, 20, direct conv",
        "2, 34, 5, 9, 54, 1, 1, 0, 2, direct conv",
        "1, 1100, 3, 20, 1100, 3, 1, 1, 100, direct conv",
        "1, 160, 7, 7, 160, 3, 1, 1, 40, depthwise conv",
        "2, 22, 9, 19, 22, 3, 2, 1, 11, depthwise conv",
        "1, 521, 10, 10, 28, 3, 1, 1, 1, winograd conv",
        "1, 1024, 3, 5, 272, 1, 1, 0, 1, pointwise conv",
        "1, 400, 3, 15, 400, 3, 1, 1, 400, depthwise conv",
        "1, 12, 9, 17, 12, 7, 1, 3, 12, depthwise conv",
        "1, 16, 9, 17, 16, 5, 2, 2, 16, depthwise conv",
        "1, 16, 9, 17, 16, 3, 1, 2, 16, depthwise conv",
        "2, 40, 9, 30, 48, 1, 2, 0, 2, pointwise conv",
        "1, 530, 5, 23, 530, 5, 1, 2, 530, depthwise conv",
        "2, 7, 9, 700, 21, 3, 2, 1, 7, depthwise conv",
    })
    void agreesWithTheReference(
            int batch,
            int channels,
            int height,
            int width,
            int filters,
            int size,
            int stride,
            int pad,
            int groups,
            String kernel) {
        Example example = Example.of(1, new int[] {batch, channels, height, width}, (x, source) -> {
            Term weights = source.weight(filters, channels / groups, size, size);
            return List.of(Example.conv(x, weights, stride, pad, groups)
                    .add(source.weight(filters, 1, 1))
                    .max(0));
        });
        assertThat(example.assertAgrees(site, 2e-6).kernels).contains(kernel);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void winogradKeepsInfinitiesAndNanWhereTheyBelong(int groups) {
        Random random = new Random(2);
        float[] values = Example.gaussian(random, 64 * 12 * 12).toFloatArray();
        values[14] = Float.POSITIVE_INFINITY;
        values[144 + 16] = Float.NEGATIVE_INFINITY;
        values[5 * 144 + 100] = Float.NaN;
        Example example = Example.of(
                random,
                Tensor.of(values, 1, 64, 12, 12),
                (x, source) -> List.of(Example.conv(x, source.weight(64, 64 / groups, 3, 3), 1, 1, groups)));
        assertThat(example.assertAgrees(site, 2e-6).kernels).contains("winograd conv");
    }

    @ParameterizedTest
    @ValueSource(ints = {128, 256, 512})
    void narrowGroupsExchangeLanesAndKeepNanToThemselves(int bits) throws ReflectiveOperationException {
        Random random = new Random(4);
        float[] values = Example.gaussian(random, 20 * 2 * 15).toFloatArray();
        values[5 * 30 + 3] = Float.NaN;
        Example example = Example.of(
                random,
                Tensor.of(values, 1, 20, 2, 15),
                (x, source) -> List.of(
                        Example.conv(x, source.weight(20, 4, 3, 3), 1, 1, 5).max(0),
                        Example.conv(x, source.weight(20, 2, 3, 3), 2, 1, 10)));
        try (CpuSite vectors = new CpuSite(Kernels.cold(Widths.of(bits)))) {
            assertThat(example.assertAgrees(vectors, 2e-6).kernels).doesNotContain("direct conv", "conv");
        }
    }

    @Test
    void aChannelShuffleIsOneCopyForBothHalves() {
        Example example = Example.of(5, new int[] {2, 9, 11, 36}, (image, source) -> {
            Term shuffled = image.moveAxis(3, 1)
                    .reshape(2, 2, 18, 9, 11)
                    .transpose(0, 2, 1, 3, 4)
                    .reshape(2, 36, 9, 11);
            Term left = Example.conv(shuffled.slice(1, 0, 18), source.weight(18, 1, 3, 3), 1, 1, 18);
            return List.of(left.add(shuffled.slice(1, 18, 36)).moveAxis(1, 3));
        });
        assertThat(example.assertAgrees(site, 2e-6).kernels).containsOnlyOnce("copy");
    }

    /** Rows of few channels are joined, as far as a divisor of their number allows. */
    @ParameterizedTest
    @ValueSource(ints = {257, 600, 12_001})
    void globalPoolsOfFewChannelsAgree(int positions) {
        Example.of(6, new int[] {2, positions, 5}, (x, _) -> List.of(x.mean(1), x.reduce(Fold.MAX, 1)))
                .assertAgrees(site, 1e-6);
    }

    @Test
    void aNetworkIsTransposedOnlyAtItsStart() {
        Example example = Example.of(3, new int[] {1, 8, 10, 10}, (x, source) -> {
            Term wide = Example.conv(x, source.weight(24, 8, 1, 1), 1, 0, 1).max(0);
            Term filtered =
                    Example.conv(wide, source.weight(24, 1, 3, 3), 1, 1, 24).add(wide);
            Term gated = filtered.mul(filtered.mean(2, 3).sigmoid());
            return List.of(Example.conv(gated, source.weight(5, 24, 3, 3), 2, 1, 1));
        });
        assertThat(example.assertAgrees(site, 1e-5).kernels).containsOnlyOnce("copy");
    }
}
