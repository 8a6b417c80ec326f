package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.LimitExceededException;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.cuda.run.Engine;
import dev.tensite.emulator.Counters;
import dev.tensite.emulator.Machine;
import dev.tensite.emulator.Resources;
import dev.tensite.program.Program;
import dev.tensite.site.Evidence;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteOutOfMemoryException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryTest extends OnEmulator {
    private static final int ROWS_PER_MIB = MIB / Float.BYTES / Layer.WIDTH;

    @Test
    void aNewShapeUploadsNoWeightAndCompilesNothing() {
        start();
        Layer layer = new Layer(ROWS_PER_MIB);
        assertThat(during(() -> layer.rows(3).run(1)).bytesUploaded()).isGreaterThan(MIB);

        Counters later = during(() -> layer.rows(11).run(1));

        assertThat(later.bytesUploaded()).isLessThan(1000);
        assertThat(later.moduleLoads() + later.allocations()).isZero();
        Evidence evidence = site.flush();
        assertThat(evidence.runs()).isEqualTo(2);
        assertThat(evidence.uploadedBytes()).isEqualTo(gpu.counters().bytesUploaded());
        assertThat(evidence.downloadedBytes()).isEqualTo(gpu.counters().bytesDownloaded());
        assertThat(evidence.synchronisations()).isEqualTo(gpu.counters().synchronisations());
    }

    @Test
    void weightsOutliveExecutablesAndGoWithTheirScope() {
        start();
        Layer layer = new Layer(ROWS_PER_MIB);
        try (Subject subject = layer.rows(3)) {
            subject.run(1);
        }
        long held = gpu.resources().deviceBytes();

        site.release(layer.scope);

        assertThat(held - gpu.resources().deviceBytes()).isEqualTo(MIB);
    }

    @Test
    void cleanupFreesEverythingButKernelsAndTheNextCallWorks() {
        start();
        Subject subject = new Layer(ROWS_PER_MIB).rows(3);
        subject.run(1);
        subject.run(2);
        Resources before = gpu.resources();

        assertThat(site.trimMemory()).isEqualTo(before.deviceBytes());

        assertThat(gpu.resources()).isEqualTo(new Resources(0, 0, before.modules(), 0, 0, 0, before.contexts()));
        subject.run(1);
    }

    @Test
    void modelsThatDoNotFitTogetherTakeTurns() {
        start(Machine.standard().withMemory(8 * MIB), Engine.Sizes.USUAL);
        Subject one = new Layer(5 * ROWS_PER_MIB).rows(3);
        Subject other = new Layer(5 * ROWS_PER_MIB + 1).rows(3);

        for (int round = 0; round < 2; round++) {
            one.run(round);
            other.run(round);
        }

        assertThat(gpu.counters().bytesUploaded()).isGreaterThan(20L * MIB);
    }

    @Test
    void aCallThatCanNeverFitFailsAndCostsOthersNothing() {
        start("cuda_memory_mb=2");
        Subject small = new Layer().rows(3);
        small.run(1);
        Resources before = gpu.resources();
        Subject large = new Layer(3 * ROWS_PER_MIB).rows(3);

        assertThatThrownBy(() -> large.run(1))
                .isInstanceOf(SiteOutOfMemoryException.class)
                .hasMessageContainingAll("may use " + 2 * MIB, "cuda_memory_mb");

        assertThat(gpu.resources()).isEqualTo(before);
        assertThat(site.card().memoryBytes()).hasValue(2 * MIB);
    }

    @Test
    void whenTheDriverHasNoMemoryNothingStaysAllocated() {
        start();
        Subject subject = new Layer().rows(3);
        // The weight goes up, and no arena can be had.
        gpu.faults().failAfter(1, "cuMemAlloc", 2, Integer.MAX_VALUE);

        assertThatThrownBy(() -> subject.run(1))
                .isInstanceOf(SiteOutOfMemoryException.class)
                .hasMessageContaining("CUDA_ERROR_OUT_OF_MEMORY");

        assertThat(gpu.resources().deviceBytes() + gpu.resources().pinnedBytes())
                .isZero();
        gpu.faults().clear();
        subject.run(1);
    }

    @Test
    void theLimitOnACallsMemoryHolds() {
        start();
        Program program = trace(new WeightScope("test"), Term::neg, 1000);

        assertThatThrownBy(() -> site.prepare(program, PrepareOptions.defaults().withMaxCallBytes(3000)))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("call_memory_mb");
    }

    @Test
    void copiesLongerThanTheStagingGoInParts() {
        start(Machine.standard(), new Engine.Sizes(1, 512, 256));
        Subject subject = new Layer(37).rows(21);

        subject.run(1);
        subject.run(2);

        assertThat(gpu.resources().pinnedBytes()).isEqualTo(256);
    }

    @Test
    void programsThatComeAndGoDoNotEvictTheKernelsOfOneThatIsPrepared() {
        start(Machine.standard(), new Engine.Sizes(1, 2, MIB));
        Subject waiting = subject(Term::neg, 8);

        Stream.<UnaryOperator<Term>>of(Term::abs, x -> x.add(x), x -> x.mul(x))
                .forEach(body -> subject(body, 8).close());

        assertThat(during(() -> waiting.run(1)).moduleLoads()).isZero();
    }

    @Test
    void theKernelCacheIsBoundedThoughEveryExecutableStaysOpen() {
        start(Machine.standard(), new Engine.Sizes(1, 2, MIB));
        List<Subject> subjects = Stream.<UnaryOperator<Term>>of(
                        Term::neg, Term::abs, x -> x.add(x), x -> x.mul(x), x -> x.div(x))
                .map(body -> subject(body, 8))
                .toList();

        for (int round = 0; round < 3; round++) {
            for (Subject subject : subjects) {
                subject.run(round);
                assertThat(gpu.resources().modules()).isLessThanOrEqualTo(2);
            }
        }
    }
}
