package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.core.reuse.Recordings.State;
import dev.tensite.core.reuse.Recordings.Tally;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.KernelObserver;
import dev.tensite.core.trace.Term;
import dev.tensite.cuda.run.Engine;
import dev.tensite.emulator.Counters;
import dev.tensite.emulator.Machine;
import dev.tensite.program.Fold;
import dev.tensite.program.Node;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphTest extends OnEmulator {
    private static void runABA(Subject subject) {
        subject.run(1);
        subject.run(2);
        subject.run(1);
    }

    @Test
    void aShapeRunsEagerlyThenIsCapturedAndThenOnlyReplayed() {
        start();
        Subject subject = new Layer().rows(5);

        Counters first = during(() -> subject.run(1));
        Counters second = during(() -> subject.run(2));
        Counters third = during(() -> subject.run(1));

        assertThat(first.launches()).isGreaterThan(1);
        assertThat(first.captures() + first.graphLaunches()).isZero();
        assertThat(List.of(second.launches(), second.captures(), second.graphLaunches()))
                .containsExactly(0L, 1L, 1L);
        long bytes = 5 * Layer.WIDTH * Float.BYTES + 16;
        assertThat(third).isEqualTo(new Counters(0, first.kernels(), 1, 1, 0, bytes, bytes, 0, 0));
        assertThat(site.recordings()).isEqualTo(new Tally(State.ON_DEMAND, 256, 1, 1, 1, 0, 0, 2));
    }

    @Test
    void replaysAreRightAfterEviction() {
        start("cuda_graph_capacity=1");
        Layer layer = new Layer();
        Subject one = layer.rows(3);
        Subject other = layer.rows(4);

        for (int round = 0; round < 2; round++) {
            runABA(one);
            runABA(other);
        }

        assertThat(site.recordings()).isEqualTo(new Tally(State.ON_DEMAND, 1, 1, 4, 4, 0, 0, 10));
        assertThat(gpu.resources().graphs()).isOne();
    }

    @Test
    void replaysAreRightAfterCleanupHasMovedTheirMemory() {
        start();
        Subject subject = new Layer().rows(3);
        runABA(subject);

        site.trimMemory();
        assertThat(gpu.resources().graphs()).isZero();
        // This one takes what was freed.
        runABA(new Layer(64).rows(7));

        assertThat(during(() -> runABA(subject)).graphLaunches()).isEqualTo(3);
    }

    @Test
    void aLargerShapeLeavesTheGraphsOfASmallerOneAlone() {
        start();
        Subject small = new Layer().rows(3);
        runABA(small);

        subject(Term::neg, 200_000).run(1);

        Counters later = during(() -> runABA(small));
        assertThat(List.of(later.captures(), later.graphLaunches())).containsExactly(0L, 3L);
    }

    @ParameterizedTest
    @CsvSource({
        "cuStreamBeginCapture, 1",
        "cuLaunchKernel, 901",
        "cuStreamEndCapture, 901",
        "cuGraphInstantiateWithFlags, 2",
        "cuGraphUpload, 2"
    })
    void aFailedCaptureIsRejectedAndStaysEager(String function, int code) {
        start();
        Subject subject = new Layer().rows(3);
        subject.run(1);
        gpu.faults().fail(function, code, 1);

        assertThat(during(() -> runABA(subject)).graphLaunches()).isZero();

        assertThat(gpu.calls("cuStreamBeginCapture")).isOne();
        assertThat(site.recordings().rejected()).isOne();
        assertThat(gpu.resources().graphs()).isZero();
    }

    @Test
    void afterTheSealPreparedShapesReplayAndNewOnesRunEagerly() {
        start("cuda_graphs=prepare");
        Layer layer = new Layer();
        Subject prepared = layer.rows(3);
        prepared.run(1);
        assertThat(site.recordings().state()).isEqualTo(State.PREPARING);

        site.seal();

        assertThat(during(() -> runABA(layer.rows(4))).graphLaunches()).isZero();
        assertThat(during(() -> runABA(prepared)).graphLaunches()).isEqualTo(3);
        assertThat(site.recordings()).isEqualTo(new Tally(State.SEALED, 256, 1, 1, 1, 0, 0, 3));
        assertThatThrownBy(site::seal).isInstanceOf(BadRequestException.class).hasMessageContaining("sealed already");
    }

    @Test
    void sealingOnDemandSaysHowToPrepare() {
        start();

        assertThatThrownBy(site::seal).hasMessageContainingAll("on demand", "cuda_graphs=prepare");
    }

    @Test
    void recompilingStartsAfreshAndOlderExecutablesGoOn() {
        start("cuda_graphs=prepare");
        Layer layer = new Layer();
        Subject older = layer.rows(3);
        older.run(1);
        site.seal();
        int modules = gpu.resources().modules();

        site.recompile();

        assertThat(site.recordings()).isEqualTo(new Tally(State.UNCONFIGURED, 0, 0, 0, 0, 0, 0, 0));
        assertThat(during(() -> runABA(older)).moduleLoads()).isZero();
        assertThat(during(() -> runABA(layer.rows(3))).moduleLoads()).isEqualTo(modules);
        older.close();
        assertThat(gpu.resources().modules()).isEqualTo(modules);
        assertThat(gpu.resources().graphs()).isOne();
    }

    @Test
    void aVeryLongPlanIsSeveralGraphsOfWhichThoseThatDoNotFitAreDeferred() {
        start(Machine.standard(), Engine.Sizes.USUAL, "cuda_graph_capacity=1");
        Subject subject = subject(
                x -> {
                    for (int step = 0; step < 600; step++) {
                        x = x.add(
                                x.reduce(Fold.MIN, 0).sub(x.reduce(Fold.MAX, 0)).min(1));
                        x = x.max(-5);
                    }
                    return x;
                },
                4);
        subject.run(1);

        Counters second = during(() -> subject.run(2));

        assertThat(second.graphLaunches()).isOne();
        assertThat(second.kernels() - second.launches()).isEqualTo(1024);
        assertThat(site.recordings().deferred()).isPositive();
    }

    @Test
    void withGraphsOffAnObserverGetsEachKernelsTime() {
        start("cuda_graphs=off");
        Subject subject = new Layer().rows(3);
        List<Long> times = new ArrayList<>();
        KernelObserver observer = new KernelObserver() {
            @Override
            public void kernel(Node node, String kernel, long nanos) {
                times.add(nanos);
            }

            @Override
            public void miss(Node node, String fallback) {}
        };
        runABA(subject);

        Counters observed = during(() -> subject.executable.run(List.of(subject.input(1)), new Call(null, observer)));

        assertThat(times).hasSize((int) observed.launches()).allMatch(nanos -> nanos >= 0);
        assertThat(gpu.counters().captures()).isZero();
    }
}
