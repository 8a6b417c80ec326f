package dev.tensite.itest.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.admin.Installation;
import dev.tensite.admin.RefusedException;
import dev.tensite.itest.Bundles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public class RefusalTest extends InFelix {
    private Model model;

    @Before
    public void serve() throws IOException {
        installer.install(toy("1"));
        model = negation("toy");
        answer(model, ToyJar.UNLUCKY);
    }

    private void assertRefused(Path jar, String... cause) {
        assertThatThrownBy(() -> installer.install(jar))
                .isInstanceOf(RefusedException.class)
                .hasNoCause()
                .hasMessageContaining(jar.toString())
                .hasMessageContainingAll(cause);
        assertThat(answer(model, 1).revision()).isEqualTo("1");
        assertThat(installer.staged()).isEmpty();
    }

    @After
    public void onlyTheOldBundleIsLeft() throws InterruptedException {
        await("the candidate to go", () -> bundles("toys").size() == 1);
    }

    private Path file(byte[] content) throws IOException {
        return Files.write(folder.resolve("file.jar"), content);
    }

    @Test
    public void filesThatAreNoWholeBundle() throws Exception {
        byte[] whole = ToyJar.revision("2").bytes();
        byte[] damaged = whole.clone();
        damaged[whole.length / 2] ^= 1;

        assertRefused(folder.resolve("missing.jar"), "no such file");
        assertRefused(folder, "not a file");
        assertRefused(file(new byte[0]), "truncated");
        assertRefused(file(Arrays.copyOf(whole, whole.length - 30)), "truncated");
        assertRefused(file(damaged), "damaged");
        assertRefused(file(Bundles.jar(Map.of(), Map.of())), "no OSGi bundle");
    }

    @Test
    public void bundlesThatDoNotResolveOrHaveNoSite() throws Exception {
        assertRefused(ToyJar.revision("2").importing("org.example.missing").in(folder), "org.example.missing");
        assertRefused(ToyJar.revision("2").sites().in(folder), "registers no site");
    }

    @Test
    public void activationThatThrows() throws Exception {
        hook = event -> {
            if (event.equals("activate 2")) {
                throw new IllegalStateException("the licence has expired");
            }
        };
        assertRefused(toy("2"), "activat", "the licence has expired");
        assertRefused(ToyJar.revision("2").withActivator().in(folder), "activat", "the licence has expired");
    }

    @Test
    public void aComponentThatHangs() throws Exception {
        assertHangIsSurvived(toy("2"), "activate 2", "activation did not end");
    }

    @Test
    public void anActivatorThatHangs() throws Exception {
        assertHangIsSurvived(ToyJar.revision("2").withActivator().in(folder), "activate 2", "activation did not end");
    }

    @Test
    public void aKernelThatHangs() throws Exception {
        assertHangIsSurvived(toy("2"), "run 2", "on site \"toy\" did not end");
    }

    private void assertHangIsSurvived(Path jar, String event, String cause) throws IOException {
        try (Gate gate = new Gate()) {
            hook = gate.at(event);
            runtime.configure(Map.of("install_timeout_s", "1"));
            assertRefused(jar, cause);
            runtime.configure(Map.of("install_timeout_s", "20"));

            installer.install(toy("3"));
            assertThat(answer(model, 1).revision()).isEqualTo("3");
        }
    }

    @Test
    public void wrongNumbersInTheTableOrOnRecentInputs() throws Exception {
        assertRefused(
                ToyJar.revision("2").kernel("-2 * value", folder).in(folder),
                "disagrees with the reference interpreter in",
                "neg/lengths float32");
        assertRefused(
                ToyJar.revision("2").kernel(ToyJar.FAULTY, folder).in(folder),
                "on a recent call of negation float32[2]");
    }

    @Test
    public void aSiteThatALoadedModelCouldNoLongerUse() throws Exception {
        assertRefused(toy("narrow"), "model \"negation\" would stop working");
    }

    @Test
    public void butNotTheCureForASiteThatIsWrongOrFails() throws Exception {
        model.close();
        installer.install(ToyJar.revision("2").kernel(ToyJar.FAULTY, folder).in(folder));
        Model unlucky = negation("toy");
        unlucky.run(Tensor.of(new float[] {ToyJar.UNLUCKY, 2}));

        assertThat(baselineOf(installer.install(toy("3")))).isEqualTo("the reference interpreter");

        hook = event -> {
            if (event.equals("run 3")) {
                throw new IllegalStateException("worn out");
            }
        };
        assertThat(baselineOf(installer.install(toy("4")))).startsWith("cpu");
        assertThat(answer(unlucky, ToyJar.UNLUCKY).revision()).isEqualTo("4");
    }

    private static String baselineOf(Installation installation) {
        return installation.sites().getFirst().comparisons().getFirst().baseline();
    }
}
