package dev.tensite.itest.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.Deopt;
import dev.tensite.Model;
import dev.tensite.Route;
import dev.tensite.admin.Installation;
import dev.tensite.site.AssemblyFailedException;
import dev.tensite.site.SiteException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.Before;
import org.junit.Test;
import org.osgi.framework.Bundle;

/** What goes with a generation, and what stays. */
public class GenerationsTest extends InFelix {
    private Model model;

    @Before
    public void letTheToyWinTheWork() throws Exception {
        runtime.configure(Map.of("accept_non_physical", "on", "verify", "always", "trial_budget_percent", "100"));
        installer.install(ToyJar.revision("1").kernel(ToyJar.FAULTY, folder).in(folder));
        model = negation("auto");
        awaitToy("1");
    }

    private void awaitToy(String revision) throws InterruptedException {
        await("the toy to win the work", () -> answer(model, 1).site().equals("toy"));
        assertThat(revisionOf("toy")).isEqualTo(revision);
    }

    private void deopt() {
        assertThat(answer(model, ToyJar.UNLUCKY).site()).isEqualTo("cpu");
        assertThat(runtime.deopts().stream().map(Deopt::reason).toList()).containsExactly("numerical_divergence");
        assertThat(answer(model, 1).decision()).isEqualTo("DEOPTED");
    }

    @Test
    public void aRecompiledBundleCuresADeopt() throws Exception {
        deopt();

        installer.install(ToyJar.revision("2").kernel("-value", folder).in(folder));

        assertThat(runtime.deopts()).isEmpty();
        assertThat(answer(model, 1).site()).as("with no measurements yet").isEqualTo("cpu");
        awaitToy("2");
        await(
                "the toy to get it right",
                () -> answer(model, ToyJar.UNLUCKY).site().equals("toy"));
        assertThat(runtime.deopts()).isEmpty();
    }

    @Test
    public void recompilingInPlaceClearsADeoptAndOtherChangesDoNot() throws Exception {
        hook = event -> {
            if (event.equals("run 1")) {
                throw new AssemblyFailedException("out of registers");
            }
        };
        assertThat(answer(model, 1).site()).isEqualTo("cpu");
        List<Deopt> deopts = runtime.deopts();
        assertThat(deopts).hasSize(1);

        assertThatThrownBy(() -> installer.recompile("toy")).hasMessageContaining("out of registers");
        installer.install(jarOf(AUTO_BUNDLE));
        installer.recompile("auto");
        runtime.configure(Map.of("max_retries", "2"));
        assertThat(runtime.deopts()).isEqualTo(deopts);

        List<String> events = new CopyOnWriteArrayList<>();
        hook = events::add;
        Bundle bundle = bundles("toys").getFirst();
        installer.recompile("toy");
        assertThat(events).startsWith("recompile 1");
        assertThat(bundles("toys")).containsExactly(bundle);
        assertThat(runtime.deopts()).isEmpty();
        awaitToy("1");
    }

    @Test
    public void swappingAutoKeepsWhatWasMeasured() {
        installer.install(jarOf(AUTO_BUNDLE));

        assertThat(answer(model, 1).decision()).isEqualTo("DEVICE");
    }

    @Test
    public void aLateFailureOfTheOldGenerationDoesNotMarkTheNew() throws Exception {
        installer.stage(toy("2"));
        Gate gate = new Gate();
        open.push(gate);
        hook = gate.at("run 1").andThen(event -> {
            if (event.equals("run 1")) {
                throw new SiteException("the old code fails at last");
            }
        });
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Future<Route.Leg> late = threads.submit(() -> answer(model, 1));
            gate.awaitBlocked();
            Future<Installation> promotion = threads.submit(() -> installer.promote("toy"));
            await("the promotion", () -> revisionOf("toy").equals("2"));
            gate.close();

            assertThat(late.get().site()).isEqualTo("cpu");
            promotion.get();
        }
        assertThat(runtime.deopts()).isEmpty();
        awaitToy("2");
    }
}
