package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.site.CallContext;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Matrix products, at sizes that are cut into tasks in different ways. */
class ProductTest {
    private final CpuSite site = new CpuSite(Kernels.plain());

    @AfterEach
    void close() {
        site.close();
    }

    @ParameterizedTest
    @CsvSource({
        // rows, terms, columns, whether the right operand is computed, whether it lies transposed
        "67, 96, 200, false, false",
        "130, 530, 70, false, true",
        "200, 36, 331, true, false",
        "200, 37, 140, true, true",
        "40, 516, 150, true, false",
        "9, 30, 43, true, true",
    })
    void anyNumberOfThreadsGivesTheSameProduct(int rows, int terms, int columns, boolean computed, boolean transposed) {
        Example example = Example.of(1, new int[] {rows, terms}, (x, source) -> {
            Term right = transposed ? source.weight(columns, terms) : source.weight(terms, columns);
            right = computed ? right.add(x.mean(0, 1)) : right;
            return List.of(x.matmul(transposed ? right.transpose(1, 0) : right));
        });
        site.configure(Map.of("threads", "1"));
        example.assertAgrees(site, 2e-6);
        float[] alone = example.runOn(site, CallContext.unobserved()).getFirst().toFloatArray();
        for (String threads : List.of("2", "3", "8")) {
            site.configure(Map.of("threads", threads));
            Tensor shared = example.runOn(site, CallContext.unobserved()).getFirst();
            assertThat(shared.toFloatArray()).isEqualTo(alone);
        }
    }
}
