package dev.tensite.core.sites;

import static dev.tensite.core.testing.Fixtures.floats;
import static dev.tensite.core.testing.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.testing.CountingSite;
import dev.tensite.core.testing.Fixtures;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

final class StagingTest {
    private final SiteRegistry registry = new SiteRegistry();
    private final Generation old = registry.add(new CountingSite("cpu", "old"));
    private final LocalRuntime runtime = Fixtures.runtime(registry);
    private final Model model = runtime.define(Formula.of(Expr::neg));

    private String answeringRevision() {
        return model.run(vector(1)).route().legs().getFirst().revision();
    }

    @Test
    void aStagedGenerationDoesNotServeEvenWhenTheOldOneGoes() {
        Generation staged = registry.stage(new CountingSite("cpu", "new"));
        assertThat(answeringRevision()).isEqualTo("old");
        registry.remove(old);
        assertThat(runtime.sites()).isEmpty();

        assertThat(registry.promote(List.of(staged))).isTrue();
        assertThat(answeringRevision()).isEqualTo("new");
    }

    @Test
    void generationsArePromotedTogetherOrNotAtAll() {
        Generation cpu = registry.stage(new CountingSite("cpu", "new"));
        Generation device = registry.stage(new CountingSite("device", "new"));
        registry.remove(device);

        assertThat(registry.promote(List.of(cpu, device))).isFalse();
        assertThat(answeringRevision()).isEqualTo("old");
    }

    @Test
    void aClosedModelLeavesNothingInACandidateOrAmongTheSamples() {
        CountingSite site = new CountingSite("cpu", "new");
        answeringRevision();
        registry.stage(site).prepare(old.jobs().getFirst());
        assertThat(registry.recentInputs().list().getFirst().inputs()).containsExactly(vector(1));

        model.close();

        assertThat(site.open).hasValue(0);
        assertThat(registry.recentInputs().list()).isEmpty();
    }

    @Test
    void samplesAreBoundedInSizeNumberAndTotal() {
        int mostFloats = (int) (RecentInputs.MAX_SAMPLE_BYTES / Float.BYTES);
        model.run(Tensor.zeros(floats(mostFloats + 1)));
        assertThat(registry.recentInputs().list()).isEmpty();

        runDistinctPrograms(RecentInputs.MAX_SAMPLES + 1, 1);
        assertThat(registry.recentInputs().list()).hasSize(RecentInputs.MAX_SAMPLES);

        int fit = (int) (RecentInputs.MAX_BYTES / RecentInputs.MAX_SAMPLE_BYTES);
        runDistinctPrograms(fit + 1, mostFloats);
        assertThat(registry.recentInputs().list()).hasSize(fit);
    }

    private void runDistinctPrograms(int count, int length) {
        UnaryOperator<Expr> body = a -> a.slice(0, 0, 1);
        for (int i = 0; i < count; i++) {
            UnaryOperator<Expr> shorter = body;
            body = a -> shorter.apply(a).sin();
            runtime.define(Formula.of(body)).run(Tensor.zeros(floats(length)));
        }
    }
}
