package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.program.Fold;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Long random programs, for what single operations do not show: layouts handed on, and memory that is reused. */
class RandomProgramTest {
    private static final int PROGRAMS = Integer.getInteger("tensite.programs", 100);
    private static final int STEPS = 14;
    private static final int LARGEST = 40_000;

    @Test
    void agreeWithTheReference() {
        try (CpuSite site = new CpuSite(Kernels.plain())) {
            site.configure(Map.of("threads", "3"));
            for (int seed = 0; seed < PROGRAMS; seed++) {
                int[] shape = new Random(seed).ints(4, 1, 20).toArray();
                shape[0] = 1 + shape[0] % 3;
                Example example = Example.of(seed, shape, RandomProgramTest::steps);
                assertThatCode(() -> assertThat(example.assertAgrees(site, 1e-3).misses)
                                .isEmpty())
                        .as("seed %d", seed)
                        .doesNotThrowAnyException();
            }
        }
    }

    private static List<Term> steps(Term input, Example.Source source) {
        List<Term> terms = new ArrayList<>(List.of(input));
        for (int i = 0; i < STEPS; i++) {
            Term next = step(terms, source);
            if (next.size() <= LARGEST) {
                terms.add(next);
            }
        }
        return List.of(terms.getLast(), terms.get(source.random().nextInt(terms.size())));
    }

    private static Term step(List<Term> terms, Example.Source source) {
        Random random = source.random();
        Term x = terms.getLast();
        int axis = random.nextInt(4);
        int extent = x.extent(axis);
        return switch (random.nextInt(16)) {
            case 0 -> x.moveAxis(axis, random.nextInt(4));
            case 1 -> x.slice(axis, random.nextInt(1 + extent / 3), extent);
            case 2 -> random.nextBoolean() ? x.reverse(axis) : x.stride(axis, 0, Math.ceilDiv(extent, 2), 2);
            case 3 -> x.reshape(x.extent(0), x.extent(2), x.extent(1), x.extent(3));
            case 4 -> x.add(x.reverse(axis)).mul(0.5).max(-0.5);
            case 5 -> x.sub(x.mean(axis, (axis + 1 + random.nextInt(3)) % 4));
            case 6 -> x.mul(x.add(3).max(0).min(6)).div(6).mul(1.5).add(earlierLike(x, terms));
            case 7 -> x.trace().concat(axis, List.of(x, earlierLike(x, terms).tanh()));
            case 8 -> x.pad(random.ints(4, 0, 2).toArray(), random.ints(4, 0, 2).toArray(), x.scalar(1));
            case 9 -> random.nextBoolean() ? Softmax.of(x, axis) : LayerNorm.of(x, 0.5, random.nextBoolean());
            case 10 ->
                x.gather(axis, x.trace().longs(random.longs(5, -extent, extent).toArray()));
            case 11 ->
                x.matmul(source.weight(x.extent(3), x.extent(3))).mul(0.25).add(earlierLike(x, terms));
            case 12 ->
                Softmax.of(x.matmul(x.transpose(0, 1, 3, 2)).mul(0.05), 3).matmul(earlierLike(x, terms));
            case 13 ->
                Example.conv(x, source.weight(x.extent(1), 1, 3, 3), 1, 1, x.extent(1))
                        .mul(0.3)
                        .add(earlierLike(x, terms));
            case 14 ->
                Example.conv(
                                x,
                                source.weight(16 + random.nextInt(9), x.extent(1), 3, 3),
                                1 + random.nextInt(3) / 2,
                                1,
                                1)
                        .mul(0.1);
            default -> x.sub(x.reduce(Fold.MAX, axis)).sigmoid();
        };
    }

    /** The earliest term of the same shape, which may be the term itself. */
    private static Term earlierLike(Term x, List<Term> terms) {
        return terms.stream()
                .filter(term -> term.type().equals(x.type()))
                .findFirst()
                .orElseThrow();
    }
}
