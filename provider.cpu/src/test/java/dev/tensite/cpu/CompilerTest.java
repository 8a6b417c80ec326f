package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.kernel.Probe;
import dev.tensite.cpu.kernel.VectorSource;
import dev.tensite.cpu.simd.VectorKernels;
import dev.tensite.site.CallContext;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.testkit.Conformance;
import dev.tensite.testkit.Report;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a JVM of its own can show: how the compilers take the kernels, and what happens without them. */
class CompilerTest {
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";

    /** A kernel that the first compiler gives up on is never profiled, and may then never reach the second. */
    @ParameterizedTest
    @ValueSource(ints = {256, 512})
    void theFirstCompilerSkipsNoKernel(int bits) throws Exception {
        String log = fork(
                "probe",
                VECTORS,
                "-D" + Widths.PROPERTY + "=" + bits,
                "-XX:TieredStopAtLevel=3",
                "-Xbatch",
                "-XX:+PrintCompilation");
        List<String> kernels = log.lines()
                .filter(line -> line.contains("dev.tensite.cpu.simd"))
                .toList();
        assertThat(kernels).noneMatch(line -> line.contains("SKIPPED"));
        long compiled = kernels.stream()
                .filter(line -> line.matches(".* 3 .*::run \\(\\d+ bytes\\)"))
                .count();
        assertThat(log.lines().filter(line -> line.startsWith("kernels: "))).containsExactly("kernels: " + compiled);
    }

    /** In a new JVM the JDK's own code has no profile yet. With -Xbatch a count of calls decides what is compiled. */
    @Test
    void kernelsWrittenInJavaAreWarmAtTheFirstAttempt() throws Exception {
        assertThat(fork("first", VECTORS, "-Xbatch")).contains("still cold: []");
    }

    /** Warm means that a kernel no longer allocates. Real calls must not then throw its compiled code away. */
    @Test
    void everyKernelWarmsUpConformsAndAllocatesNothing() throws Exception {
        assertThat(fork("warm", VECTORS)).contains("warm: true", "conforms: true", "allocates little: true");
    }

    @Test
    void withoutTheVectorModulePlainLoopsAnswerAndTheLogNamesTheFlag() throws Exception {
        assertThat(fork("answer")).contains("--add-modules jdk.incubator.vector", "answered on plain loops");
    }

    @Test
    void withoutTheOptimisingCompilerPlainLoopsAnswer() throws Exception {
        assertThat(fork("answer", VECTORS, "-XX:TieredStopAtLevel=1"))
                .contains("the optimising compiler is off", "answered on plain loops");
    }

    private static String fork(String task, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName(), task));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    /** The main class of the forked JVM. */
    static final class Child {
        private Child() {}

        static void main(String[] arguments) throws InterruptedException {
            switch (arguments[0]) {
                case "probe" -> probe();
                case "first" -> first();
                case "warm" -> warm();
                default -> {
                    try (CpuSite site = new CpuSite()) {
                        CpuSiteTest.encoderLayer(9).assertAgrees(site, 1e-4);
                        System.out.println("answered on " + site.card().device().backend());
                    }
                }
            }
        }

        private static void probe() {
            VectorSource vectors = new VectorKernels();
            List<KernelSpec> specs = Kernels.cold(vectors).vectorised();
            for (KernelSpec spec : specs) {
                Probe probe = new Probe(spec, vectors);
                probe.round();
                probe.round();
            }
            System.out.println("kernels: " + specs.size());
        }

        private static void first() {
            VectorSource vectors = new VectorKernels();
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            List<KernelSpec> cold = new ArrayList<>();
            for (KernelSpec spec : List.of(
                    new KernelSpec.RowSoftmax(),
                    new KernelSpec.RowFold(MapOp.MAX),
                    new KernelSpec.RowNorm(),
                    new KernelSpec.Quantise(),
                    new KernelSpec.Mapping(MapOp.GELU, false))) {
                Probe probe = new Probe(spec, vectors);
                long allocated = 1;
                for (int round = 0; round < 30 && allocated > 0; round++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    probe.round();
                    allocated = threads.getCurrentThreadAllocatedBytes() - before;
                }
                if (allocated > 0) {
                    cold.add(spec);
                }
            }
            System.out.println("still cold: " + cold);
        }

        private static void warm() throws InterruptedException {
            Kernels kernels = Kernels.warming(new VectorKernels());
            kernels.vectorised().forEach(kernels::get);
            // With 16 registers this is longer than the largest tile for 32, which must also compile without boxing.
            kernels.get(new KernelSpec.Tile(4, 4));
            kernels.tile(Geometry.TILE_ROWS, kernels.geometry().tileVectors(), 384, true);
            try (CpuSite site = new CpuSite(kernels)) {
                System.out.println("warm: " + site.awaitWarm(Duration.ofMinutes(3)));
                // The whole table once more: a kernel that met a new branch would now be cold again.
                Report report = Conformance.of(site).run();
                System.out.println(report + "\nconforms: " + report.conforms());

                Example example = CpuSiteTest.encoderLayer(45);
                Executable executable =
                        example.prepare(site, PrepareOptions.defaults().withMaxThreads(1));
                long output = executable
                        .run(example.inputs(), CallContext.unobserved())
                        .getFirst()
                        .type()
                        .byteSize();
                ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
                long before = threads.getCurrentThreadAllocatedBytes();
                executable.run(example.inputs(), CallContext.unobserved());
                long extra = threads.getCurrentThreadAllocatedBytes() - before - output;
                System.out.println(extra + " bytes besides the output\nallocates little: " + (extra < 1024));
            }
        }
    }
}
