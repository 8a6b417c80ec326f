package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Convolutions whose results are joined along their channels. */
class ConcatTest {
    private final CpuSite site = new CpuSite(Kernels.plain());

    @AfterEach
    void close() {
        site.close();
    }

    private static Term conv(Term x, Example.Source source, int filters, int size) {
        Term weights = source.weight(filters, x.extent(1), size, size);
        return Example.conv(x, weights, 1, size / 2, 1).div(size * Math.sqrt(x.extent(1)));
    }

    private static Term depthwise(Term x, Example.Source source) {
        return Example.conv(x, source.weight(x.extent(1), 1, 3, 3), 1, 1, x.extent(1))
                .div(3);
    }

    private static Term join(List<Term> parts) {
        return parts.getFirst().trace().concat(1, parts);
    }

    @Test
    void aBlockThatKeepsAllEarlierResultsCopiesNone() {
        Example example = Example.of(1, new int[] {2, 1, 13, 14}, (x, source) -> {
            List<Term> features = new ArrayList<>(List.of(conv(x, source, 26, 3)));
            features.add(depthwise(features.getFirst(), source));
            for (int size : new int[] {1, 3, 5}) {
                features.add(conv(join(features), source, 15 + size, size).max(0));
            }
            return List.of(join(features).mean(2, 3));
        });
        assertThat(example.assertAgrees(site, 1e-5).kernels)
                .contains("depthwise conv", "pointwise conv", "winograd conv", "direct conv")
                .doesNotContain("copy");
    }

    /** Parts are repeated, nested, shared in other orders, added to one another, and read after their whole. */
    @Test
    void randomBranchesAgreeWithTheReference() {
        site.configure(Map.of("threads", "3"));
        for (int seed = 0; seed < 150; seed++) {
            int[] shape = {1 + seed % 2, 1 + seed % 7, 1 + seed % 3, 1 + seed % 13};
            Example.of(seed, shape, ConcatTest::branches).assertAgrees(site, 1e-4);
        }
    }

    private static List<Term> branches(Term input, Example.Source source) {
        Random random = source.random();
        List<Term> terms = new ArrayList<>(List.of(input));
        for (int step = 0; step < 12; step++) {
            Term x = terms.get(random.nextInt(terms.size()));
            List<Term> parts = random.ints(2 + random.nextInt(2), 0, terms.size())
                    .mapToObj(terms::get)
                    .toList();
            terms.add(
                    switch (random.nextInt(8)) {
                        case 0, 1 -> conv(x, source, 1 + random.nextInt(12), 1 + 2 * random.nextInt(2));
                        case 2 -> conv(parts.getFirst(), source, x.extent(1), 1).add(x);
                        case 3 -> depthwise(x, source).tanh();
                        case 4 -> x.neg();
                        case 5 -> join(terms.subList(Math.max(0, terms.size() - parts.size()), terms.size()));
                        default -> join(parts);
                    });
        }
        return terms.subList(terms.size() - 4, terms.size());
    }
}
