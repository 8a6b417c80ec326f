package dev.tensite.core.call;

import static dev.tensite.core.testing.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Tensor;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Owner;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.testing.CountingSite;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Fold;
import dev.tensite.site.PrepareOptions;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

final class RunnerTest {
    private final CountingSite site = new CountingSite("cpu", "1");
    private final SiteRegistry registry = new SiteRegistry();
    private final Runner runner = new Runner(
            new WeightScope("test"),
            new Owner(() -> {}),
            new Dispatcher(registry, "cpu"),
            PrepareOptions.defaults(),
            400);
    private final AtomicInteger traces = new AtomicInteger();

    RunnerTest() {
        registry.add(site);
    }

    private Tensor run(ModelFunction function, Tensor... inputs) {
        return runner.run(function, List.of(inputs), new Call(null, null)).getFirst();
    }

    @Test
    void aShapePreparedAheadCountsForAllThatItTakesInTheCache() {
        ModelFunction table = (trace, in) -> List.of(in.getFirst().add(trace.constant(Tensor.of(new float[4096]))));

        // Guesses that were counted as one node each would push the shapes in use out of the cache.
        assertThat(runner.prepare(table, List.of(vector(1).type()))).isGreaterThan(32);
    }

    @Test
    void anInputThatIsReadJoinsTheKey() {
        ModelFunction head = (trace, in) -> {
            traces.incrementAndGet();
            return List.of(in.get(0).slice(0, 0, trace.read(in.get(1)).toIntArray()[0]));
        };

        assertThat(run(head, vector(1, 2, 3), Tensor.scalar(1))).isEqualTo(vector(1));
        assertThat(run(head, vector(4, 5, 6), Tensor.scalar(2))).isEqualTo(vector(4, 5));
        assertThat(run(head, vector(7, 8, 9), Tensor.scalar(1))).isEqualTo(vector(7));
        assertThat(traces).hasValue(2);
        assertThat(site.ran).hasSize(3);
    }

    @Test
    void aComputedBranchEndsAProgramAndHandsOnWhatIsLive() {
        ModelFunction branch = (trace, in) -> {
            Term costly = in.getFirst().neg().reshape(1, -1);
            Term positive = costly.scalar(0).lessThan(costly.reduce(Fold.SUM, 1));
            boolean taken = trace.keeping(() -> List.of(costly), () -> trace.read(positive))
                    .toBooleanArray()[0];
            return List.of(taken ? costly.reshape(-1).mul(2) : costly.reshape(-1));
        };

        for (int round = 0; round < 2; round++) {
            assertThat(run(branch, vector(-1, -2))).isEqualTo(vector(2, 4));
            assertThat(run(branch, vector(1, 2))).isEqualTo(vector(-1, -2));
        }
        assertThat(site.prepared).hasSize(3);
        assertThat(site.runsOf("neg")).isEqualTo(4);
    }

    @Test
    void aValueThatWasNotHandedOnIsComputedAgain() {
        ModelFunction forgetful = (trace, in) -> {
            Term negated = in.getFirst().neg();
            return List.of(negated.add(trace.read(negated.reduce(Fold.MAX, 0)).toFloatArray()[0]));
        };

        assertThat(run(forgetful, vector(1, 2))).isEqualTo(vector(-2, -3));
        assertThat(run(forgetful, vector(5, 3))).isEqualTo(vector(-8, -6));
    }

    @Test
    void hostResultsSelectTheNextProgramByShape() {
        ModelFunction inner = (_, in) -> List.of(in.getFirst().add(1));
        ModelFunction repeat = (trace, in) -> {
            traces.incrementAndGet();
            List<Term> grown = trace.host(List.of(in.getFirst().abs()), (host, arguments) -> {
                Tensor zeros = Tensor.of(new float[(int) arguments.getFirst().toFloatArray()[0]]);
                return host.call(inner, List.of(zeros));
            });
            return List.of(grown.getFirst().mul(in.getFirst()));
        };

        assertThat(run(repeat, vector(2))).isEqualTo(vector(2, 2));
        assertThat(run(repeat, vector(3))).isEqualTo(vector(3, 3, 3));
        assertThat(run(repeat, vector(-2))).isEqualTo(vector(-2, -2));
        assertThat(traces).hasValue(2);
    }

    @Test
    void threeHundredShapesOfAnEncodersSizeArePreparedOnceEach() {
        Runner usual = new Runner(
                new WeightScope("test"),
                new Owner(() -> {}),
                new Dispatcher(registry, "cpu"),
                PrepareOptions.defaults());
        ModelFunction chain = (_, in) -> {
            Term value = in.getFirst().slice(0, 0, 1);
            for (int node = 0; node < 400; node++) {
                value = value.neg();
            }
            return List.of(value);
        };

        for (int call = 0; call < 600; call++) {
            usual.run(chain, List.of(Tensor.of(new float[1 + call % 300])), new Call(null, null));
        }
        assertThat(site.prepared).hasSize(300);
    }

    @Test
    void theCacheIsBoundedAndClosesWhatItEvicts() throws Exception {
        ModelFunction sum = (_, in) -> List.of(in.getFirst().add(1).reduce(Fold.SUM, 0));
        List<Callable<Void>> callers = Collections.nCopies(8, () -> {
            for (int size = 1; size <= 100; size++) {
                assertThat(run(sum, Tensor.of(new float[size]))).isEqualTo(vector(size));
            }
            return null;
        });

        try (ExecutorService threads = Executors.newFixedThreadPool(callers.size())) {
            for (Future<Void> done : threads.invokeAll(callers)) {
                done.get();
            }
        }

        run(sum, Tensor.of(new float[101]));
        assertThat(site.open.get()).isBetween(1, 20);
        runner.close();
        assertThat(site.open).hasValue(0);
    }
}
