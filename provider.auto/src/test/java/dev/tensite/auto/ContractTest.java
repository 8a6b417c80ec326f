package dev.tensite.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.admin.LedgerEntry;
import dev.tensite.core.evidence.Ledger;
import dev.tensite.core.sites.DispatchObserver;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.Leg;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import dev.tensite.site.AssemblyFailedException;
import dev.tensite.site.Evidence;
import dev.tensite.site.Request;
import dev.tensite.testkit.Conformance;
import dev.tensite.testkit.Report;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ContractTest extends Rig {
    private final WeightScope scope = new WeightScope("direct");
    private final Constant weight = scope.weight(WEIGHTS);
    private final Program program = Trace.program(
            scope,
            List.of(X.type()),
            (trace, inputs) -> List.of(inputs.getFirst().matmul(trace.constant(weight))));

    @Test
    void autoConformsLikeAnySite() {
        Report report =
                Conformance.of(auto).only(name -> name.startsWith("program")).run();
        assertThat(report.conforms()).as("%s", report).isTrue();
        assertThat(cpu.runs).hasPositiveValue();
        assertThat(cpu.open).hasValue(0);
    }

    @Test
    void executeIsRoutedAndFlushGivesEvidence() {
        registry.add(modeled("modeled", "on"));
        set("accept_non_physical", "on");
        for (int i = 0; i < 5; i++) {
            auto.execute(Request.of(program, List.of(X)));
            settle();
        }
        Evidence evidence = auto.flush();
        assertThat(List.of(
                        evidence.runs(),
                        evidence.uploadedBytes(),
                        evidence.downloadedBytes(),
                        evidence.synchronisations()))
                .containsExactly(5L, 2048L, 2048L, 2L);
        assertThat(routing.ledger().subList(2, 7))
                .extracting(
                        LedgerEntry::action, LedgerEntry::site, LedgerEntry::decision, LedgerEntry::synchronisations)
                .containsExactly(
                        tuple("execute", "cpu", "ABSENT", 0L),
                        tuple("execute", "modeled", "DEVICE", 1L),
                        tuple("execute", "modeled", "DEVICE", 1L),
                        tuple("flush", "cpu", "FLUSH", 0L),
                        tuple("flush", "modeled", "FLUSH", 8L));
        assertThat(auto.flush().runs()).isZero();
    }

    @Test
    void aReleaseReachesTheSitesThatComputed() {
        auto.execute(Request.of(program, List.of(X)));
        auto.release(scope);
        assertThat(cpu.released).containsExactly(scope);
    }

    @Test
    void anAutoSiteThatDoesNotServeLeavesNoRecord() {
        try (AutoSite candidate = new AutoSite(registry)) {
            assertThat(candidate.execute(Request.of(program, List.of(X)))).containsExactly(onCpu(WEIGHTS, X));
        }
        assertThat(routing.ledger()).isEmpty();
    }

    @Test
    void theLedgerKeepsTheLatestEntries() {
        Model tiny = runtime.define(Formula.of(x -> x.neg()));
        IntStream.range(0, 1500).forEach(_ -> tiny.run(Tensor.scalar(1f)));
        assertThat(routing.ledger()).hasSize(Ledger.CAPACITY);
        assertThat(routing.ledger().getLast().sequence()).isEqualTo(1499);
    }

    @Test
    void observersHearOfAnswersAndFallbacksButNotOfTrials() {
        List<String> heard = new CopyOnWriteArrayList<>();
        registry.dispatches().add(new DispatchObserver() {
            @Override
            public void answered(Generation site, Job job, Leg leg, long time) {
                heard.add(site.name());
            }

            @Override
            public void fellBack(Generation device, Job job, String reason) {
                heard.add(reason);
            }
        });
        offloading();
        gpu.failWith(() -> new AssemblyFailedException("line 7"));
        call();
        assertThat(heard).containsExactly("cpu", "cpu", "cpu", "gpu", "assembly_failed", "cpu");
    }
}
