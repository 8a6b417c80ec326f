package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.VectorSource;
import dev.tensite.cpu.simd.VectorKernels;
import dev.tensite.testkit.Conformance;
import dev.tensite.testkit.Report;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the site to the reference interpreter on every kind of kernel. */
class ConformanceTest {
    @Test
    void plainLoopsConform() {
        assertConforms(Kernels.plain(), 1);
    }

    /** {@link CompilerTest} runs the table on the processor's own width, once its kernels are compiled. */
    static IntStream otherWidths() {
        int own = new VectorKernels().lanes() * Float.SIZE;
        return IntStream.of(128, 256, 512).filter(bits -> bits != own);
    }

    @ParameterizedTest
    @MethodSource("otherWidths")
    void vectorKernelsConform(int bits) throws ReflectiveOperationException {
        VectorSource vectors = Widths.of(bits);
        assertThat(vectors.lanes() * Float.SIZE).isEqualTo(bits);
        // Another number of threads for each width, since that changes how work is cut.
        assertConforms(Kernels.cold(vectors), bits / 128);
    }

    private static void assertConforms(Kernels kernels, int threads) {
        try (CpuSite site = new CpuSite(kernels)) {
            site.configure(Map.of("threads", Integer.toString(threads)));
            Report report = Conformance.of(site).run();
            assertThat(report.conforms()).as("%s", report).isTrue();
            assertThat(report.declined()).isEmpty();
        }
    }
}
