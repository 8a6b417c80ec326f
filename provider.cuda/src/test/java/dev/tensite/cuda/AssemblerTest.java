package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.UnsupportedException;
import dev.tensite.cuda.Assembler.Log;
import dev.tensite.cuda.lowering.Planner;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;
import dev.tensite.testkit.Conformance;
import dev.tensite.testkit.Report;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Gatherers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NVIDIA's assembler judges every kernel that the conformance table, the networks and the tile cases give rise to. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class AssemblerTest {
    /** Starting the assembler costs more than most kernels do, so a module holds many. */
    private static final int PER_MODULE = 40;

    /** The kernels of whole networks and of the tile cases, which are assembled as a driver does it. */
    private static final Set<Kernel> TUNED = tuned();

    private static final Set<Kernel> OTHERS = ofConformanceTable();

    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_90"})
    void acceptsTheKernelsOfTheConformanceTable(String architecture) {
        assertThat(OTHERS).hasSizeGreaterThan(1000);
        assemble(OTHERS, "--gpu-name=" + architecture, "--opt-level=0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_90"})
    void spillsNothingInProductsAndNetworks(String architecture) {
        List<String> frames = assemble(TUNED, "--gpu-name=" + architecture, "--verbose").stream()
                .flatMap(log -> log.remarks().lines())
                .filter(line -> line.contains("spill"))
                .toList();
        assertThat(frames)
                .hasSizeGreaterThanOrEqualTo(TUNED.size())
                .allMatch(line -> line.endsWith(" 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"));
    }

    @Test
    void refusesAKernelWithAWrongType() {
        String spoiled = TUNED.iterator().next().ptx().replace("mad.lo.s32", "mad.lo.s64");
        Log log = Assembler.assemble(spoiled, "--gpu-name=sm_90");
        assertThat(log.status()).isNotZero();
        assertThat(log.errors()).contains("mad");
    }

    private static List<Log> assemble(Set<Kernel> kernels, String... options) {
        List<Log> logs = kernels.stream().gather(Gatherers.windowFixed(PER_MODULE)).toList().parallelStream()
                .map(batch -> Assembler.assemble(joined(batch), options))
                .toList();
        assertThat(logs).allSatisfy(log -> {
            assertThat(log.errors()).isBlank();
            assertThat(log.status()).isZero();
        });
        return logs;
    }

    /** One module with the first kernel's header, and every kernel's entry under a numbered name. */
    private static String joined(List<Kernel> kernels) {
        StringBuilder module = new StringBuilder();
        for (int i = 0; i < kernels.size(); i++) {
            String[] parts = kernels.get(i).ptx().split("\\.visible \\.entry ", 2);
            module.append(i == 0 ? parts[0] : "")
                    .append(".visible .entry k")
                    .append(i)
                    .append('_')
                    .append(parts[1]);
        }
        return module.toString();
    }

    private static Set<Kernel> tuned() {
        Set<Kernel> kernels = new LinkedHashSet<>();
        collect(new Network().encoder(1, 4, 128, false, 1, 16).plan(KernelTestBase.H100), kernels);
        collect(new Network().encoder(1, 2, 128, true, 1, 16).plan(KernelTestBase.H100), kernels);
        collect(new Network().convolutional(1, 32, 32).plan(KernelTestBase.H100), kernels);
        TilesTest.cases().forEach(each -> collect(each.example().plan(each.multiprocessors()), kernels));
        return kernels;
    }

    private static Set<Kernel> ofConformanceTable() {
        Set<Kernel> kernels = new LinkedHashSet<>();
        Report report = Conformance.of(new Collector(kernels)).run();
        assertThat(report.failed()).isEmpty();
        kernels.removeAll(TUNED);
        return kernels;
    }

    private static void collect(Plan plan, Set<Kernel> kernels) {
        plan.launches().forEach(launch -> kernels.add(launch.kernel()));
        kernels.addAll(plan.spares());
    }

    /** Plans each case and then declines it, which spares the table its reference runs. */
    private record Collector(Set<Kernel> kernels) implements TensorExecutor {
        @Override
        public SiteCard card() {
            return SiteCard.builder("collector", "1", DeviceIdentity.of("none", "none", "none"))
                    .operations(Planner.OPERATIONS)
                    .build();
        }

        @Override
        public Support supports(Program program) {
            collect(new Planner(KernelTestBase.H100).plan(program), kernels);
            throw new UnsupportedException("only planned");
        }

        @Override
        public Executable prepare(Program program, PrepareOptions options) {
            throw new UnsupportedException("only planned");
        }
    }
}
