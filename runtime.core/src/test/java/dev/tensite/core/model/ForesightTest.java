package dev.tensite.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.testing.CountingSite;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.site.PrepareOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
final class ForesightTest {
    private static final int REFUSED_LENGTH = 1013;

    private final SiteRegistry registry = new SiteRegistry();
    private final CountingSite site = new CountingSite("cpu", "1");
    private final List<Integer> traced = new CopyOnWriteArrayList<>();
    private final CountDownLatch freed = new CountDownLatch(1);

    /** Adds its input's length many times. */
    private record Sums(int links, boolean isPure, List<Integer> traced) implements ModelDefinition {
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
        public List<Term> trace(Trace trace, Map<String, Term> inputs, List<String> outputs) {
            Term value = inputs.get("x");
            traced.add(value.size());
            if (value.size() == REFUSED_LENGTH) {
                throw new BadRequestException("not that length");
            }
            for (int link = 0; link < links; link++) {
                value = value.add(value.size());
            }
            return List.of(value);
        }
    }

    ForesightTest() {
        site.onHost = true;
        registry.add(site);
    }

    private Model load(int links, boolean pure) {
        return new LoadedModel(
                new Sums(links, pure, traced),
                new WeightScope("sums"),
                new Dispatcher(registry, "cpu"),
                PrepareOptions.defaults(),
                _ -> freed.countDown());
    }

    private static void call(Model model, int... lengths) {
        for (int length : lengths) {
            model.run(Tensor.of(new float[length]));
        }
    }

    private static void awaitForesight() throws InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("tensite-foresight")) {
                thread.join();
            }
        }
    }

    @Test
    void aLengthBetweenThoseSeenIsReadyAndRight() throws InterruptedException {
        Model model = load(100, true);
        call(model, 9, 2, 6, 5);
        awaitForesight();
        assertThat(traced).containsExactly(9, 2, 6, 5, 4, 7, 3, 8);
        int prepared = site.prepared.size();

        assertThat(model.run(Tensor.of(new float[] {0, 1, 2})).get(0).toFloatArray())
                .containsExactly(300, 301, 302);
        assertThat(traced).hasSize(8);
        assertThat(site.prepared).hasSize(prepared);
    }

    @Test
    void fewShapesSmallModelsAndUsersCodeAreLeftAlone() throws InterruptedException {
        call(load(100, true), 9, 2, 6);
        call(load(3, true), 9, 2, 6, 5);
        call(load(100, false), 9, 2, 6, 5);
        awaitForesight();
        assertThat(traced).hasSize(11);
    }

    @Test
    void aGuessThatTheModelRefusesEndsTheGuessingAndFailsNoCall() throws InterruptedException {
        Model model = load(100, true);
        call(model, 1020, 1002, 1006, 1011);
        awaitForesight();
        call(model, 1016);
        awaitForesight();
        assertThat(traced).containsExactly(1020, 1002, 1006, 1011, 1012, 1010, REFUSED_LENGTH, 1016);
    }

    @Test
    void theGuessesOfAModelAreBounded() throws InterruptedException {
        call(load(2000, true), 200, 2, 6, 5);
        awaitForesight();
        assertThat(traced.size()).isBetween(20, 4 + 50);
    }

    @Test
    void closingWhileShapesArePreparedFreesTheModel() throws InterruptedException {
        Model model = load(100, true);
        call(model, 500, 2, 6, 5);
        model.close();
        awaitForesight();
        assertThat(freed.getCount()).isZero();
        assertThat(site.open).hasValue(0);
    }
}
