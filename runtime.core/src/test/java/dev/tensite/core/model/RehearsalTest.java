package dev.tensite.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.testing.CountingSite;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Elementwise;
import dev.tensite.site.CallContext;
import dev.tensite.site.PrepareOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
final class RehearsalTest {
    private final SiteRegistry registry = new SiteRegistry();
    private final AtomicInteger roundsLeft = new AtomicInteger(5);

    private record Chain(int links) implements ModelDefinition {
        @Override
        public List<Port> inputs() {
            return List.of(Port.named("x"));
        }

        @Override
        public List<Port> outputs() {
            return List.of(Port.named("y"));
        }

        @Override
        public Map<String, String> metadata() {
            return Map.of();
        }

        @Override
        public boolean isPure() {
            return true;
        }

        @Override
        public List<Term> trace(Trace trace, Map<String, Term> inputs, List<String> outputs) {
            Term value = inputs.get("x");
            for (int link = 0; link < links; link++) {
                value = value.map(Elementwise.Unary.SIN);
            }
            return List.of(value);
        }
    }

    RehearsalTest() {
        registry.add(new CountingSite("cpu", "1"));
    }

    private Model load(int links) {
        return new LoadedModel(
                new Chain(links),
                new WeightScope("chain"),
                new Dispatcher(registry, "cpu"),
                PrepareOptions.defaults(),
                roundsLeft,
                _ -> {});
    }

    /** Makes a call, and returns how many rounds of rehearsal follow it. */
    private int roundsAfterCall(Model model, int length) throws InterruptedException {
        int before = roundsLeft.get();
        model.run(Tensor.of(new float[length]));
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("tensite-rehearsal")) {
                thread.join();
            }
        }
        return before - roundsLeft.get();
    }

    @Test
    void theModelsOfARuntimeShareItsRounds() throws InterruptedException {
        Model first = load(200);
        assertThat(roundsAfterCall(first, 1) + roundsAfterCall(first, 2)).isEqualTo(5);
        assertThat(roundsAfterCall(load(200), 1)).isZero();
    }

    @Test
    void aSpellThatWasCutShortResumesOnlyForAnotherShape() throws InterruptedException {
        roundsLeft.set(Integer.MAX_VALUE);
        Model model = load(200);
        Generation longCall = registry.lease("cpu", CallContext.unobserved());
        roundsAfterCall(model, 1);
        longCall.release();

        roundsLeft.set(3);
        assertThat(roundsAfterCall(model, 1)).isZero();
        assertThat(roundsAfterCall(model, 2)).isEqualTo(3);
    }

    @Test
    void aModelThatSeesOneShapeGetsOnlyAFewRounds() throws InterruptedException {
        roundsLeft.set(Rehearsal.MAX_ROUNDS);
        Model model = load(200);
        assertThat(roundsAfterCall(model, 1)).isLessThanOrEqualTo(Rehearsal.FIRST_ROUNDS);
        assertThat(roundsAfterCall(model, 1)).isZero();
    }

    @Test
    void aSmallModelIsNotRehearsed() throws InterruptedException {
        assertThat(roundsAfterCall(load(3), 1)).isZero();
    }
}
