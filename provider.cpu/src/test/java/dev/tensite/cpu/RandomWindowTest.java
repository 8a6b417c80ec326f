package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.program.Conv;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Convolutions and pools with random windows, widths and groups, on every kind of kernel. */
class RandomWindowTest {
    @Test
    void agreeOnPlainLoops() {
        assertAgree(Kernels.plain(), 300, 40);
    }

    /** Cold vector code is slow, so these are few and small. */
    @ParameterizedTest
    @ValueSource(ints = {128, 256, 512})
    void agreeOnVectors(int bits) throws ReflectiveOperationException {
        assertAgree(Kernels.cold(Widths.of(bits)), 18, 4);
    }

    /** Long enough for each of the lines that a dilation interleaves to hold a tile. */
    @Test
    void dilatedDepthwiseFiltersAgree() {
        try (CpuSite site = new CpuSite(Kernels.plain())) {
            for (int seed = 0; seed < 40; seed++) {
                Random random = new Random(seed * 7919L);
                int size = 3 + 2 * random.nextInt(3);
                int dilation = 2 + random.nextInt(3);
                int channels = 2 + random.nextInt(150);
                int margin = size / 2 * dilation;
                Window window = new Window(
                        Ints.of(2, size),
                        Ints.of(1, 1),
                        Ints.of(dilation, dilation),
                        Ints.of(1, random.nextInt(margin + 1)),
                        Ints.of(2, random.nextInt(margin + 1)));
                int[] shape = {1, channels, 3, 7 * dilation + 2 * margin + random.nextInt(90)};
                Example example = Example.of(
                        seed,
                        shape,
                        (x, source) -> List.of(
                                x.trace().apply(new Conv(window, channels), x, source.weight(channels, 1, 2, size))));
                assertThat(example.assertAgrees(site, 2e-6).kernels).contains("depthwise conv");
            }
        }
    }

    private static void assertAgree(Kernels kernels, int count, int tallest) {
        Set<String> ran = new HashSet<>();
        try (CpuSite site = new CpuSite(kernels)) {
            site.configure(Map.of("threads", "2"));
            for (int seed = 0; seed < count; seed++) {
                Example example = example(new Random(seed * 7919L + count), seed % 3, tallest);
                assertThatCode(() -> ran.addAll(example.assertAgrees(site, 4e-6).kernels))
                        .as("seed %d", seed)
                        .doesNotThrowAnyException();
            }
        }
        assertThat(ran).contains("direct conv", "depthwise conv", "pool");
    }

    private static Example example(Random random, int kind, int tallest) {
        int groups = kind == 0 ? 1 + random.nextInt(6) / 3 * random.nextInt(4) : 2 + random.nextInt(70);
        int channels = kind == 0 ? 1 + random.nextInt(13) : 1;
        int filters = kind == 0 ? 1 + random.nextInt(50 / groups) : 1;
        int height = 1 + random.nextInt(1 + random.nextInt(tallest));
        int width = 7 + random.nextInt(30);
        Window window = window(random, height, width);
        boolean channelsLast = random.nextBoolean();
        int[] shape = {1 + random.nextInt(5) / 4, groups * channels, height, width};
        Tensor input = Example.gaussian(random, channelsLast ? Axes.pick(shape, Axes.withLast(4, 1)) : shape);
        return Example.of(random, input, (given, source) -> {
            Term x = channelsLast ? given.moveAxis(3, 1) : given;
            if (kind == 2) {
                return List.of(x.trace()
                        .apply(new WindowReduce(random.nextBoolean() ? Fold.MAX : Fold.SUM, over4(window)), x));
            }
            Term weights = source.weight(
                    groups * filters,
                    channels,
                    window.size().get(0),
                    window.size().get(1));
            Term scaled = weights.mul(1 / Math.sqrt((double) weights.size() / weights.extent(0)));
            Term sums = x.trace().apply(new Conv(window, groups), x, scaled).add(source.weight(groups * filters, 1, 1));
            return List.of(
                    switch (random.nextInt(5)) {
                        case 0 -> sums;
                        case 1 -> sums.max(0);
                        case 2 -> sums.max(-1).min(2).mul(3);
                        case 3 -> sums.min(1).max(2);
                        default -> sums.max(2).min(1);
                    });
        });
    }

    private static Window window(Random random, int... extents) {
        int[][] lists = new int[5][extents.length];
        for (int axis = 0; axis < extents.length; axis++) {
            int size = 1 + random.nextInt(axis == 0 ? 3 : 8);
            int dilation = 1 + random.nextInt(5) / 4 * random.nextInt(4);
            int reach = (size - 1) * dilation + 1;
            int before = random.nextInt(reach / 2 + 2);
            lists[0][axis] = size;
            lists[1][axis] = 1 + random.nextInt(1 + random.nextInt(3));
            lists[2][axis] = dilation;
            lists[3][axis] = before;
            lists[4][axis] = Math.max(random.nextInt(reach / 2 + 1), reach - before - extents[axis]);
        }
        return new Window(
                Ints.of(lists[0]), Ints.of(lists[1]), Ints.of(lists[2]), Ints.of(lists[3]), Ints.of(lists[4]));
    }

    /** The same window on an operand whose first two axes it leaves alone. */
    private static Window over4(Window window) {
        BiFunction<Ints, Integer, Ints> extend = (list, value) -> Ints.of(value, value, list.get(0), list.get(1));
        return new Window(
                extend.apply(window.size(), 1),
                extend.apply(window.strides(), 1),
                extend.apply(window.dilations(), 1),
                extend.apply(window.padBefore(), 0),
                extend.apply(window.padAfter(), 0));
    }
}
