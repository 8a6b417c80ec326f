package dev.tensite.itest.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.SiteUnavailableException;
import dev.tensite.admin.Installation;
import dev.tensite.admin.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;

public class InstallerTest extends InFelix {
    @Test
    public void aRebuiltJarOfTheSameVersionReplacesItsPredecessor() throws Exception {
        installer.install(toy("1"));
        Model model = negation("toy");
        long before = answer(model, 1).generation();

        Installation.Site swapped = installer.install(toy("2")).sites().getFirst();

        assertThat(answer(model, 1).revision()).isEqualTo("2");
        assertThat(swapped.status().generation()).isGreaterThan(before);
        assertThat(swapped.previous().orElseThrow().generation()).isEqualTo(before);
        assertThat(bundles("toys")).hasSize(1);
    }

    @Test
    public void aStagedCandidateIsReadyButGetsNoCallsUntilPromoted() throws Exception {
        installer.install(toy("1"));
        Model model = negation("toy");
        long old = answer(model, 1).generation();

        Installation.Site found = installer.stage(toy("2")).sites().getFirst();
        List<String> events = new CopyOnWriteArrayList<>();
        hook = events::add;

        assertThat(found.casesPassed()).isPositive();
        assertThat(found.casesDeclined()).isPositive();
        assertThat(found.programsPrepared()).isEqualTo(1);
        Installation.Comparison comparison = found.comparisons().getFirst();
        assertThat(comparison.program()).isEqualTo("negation float32[2]");
        assertThat(comparison.baseline()).isEqualTo("toy generation " + old);
        assertThat(comparison.error()).isZero();
        assertThat(comparison.time()).isPositive();
        assertThat(answer(model, 1).revision()).isEqualTo("1");
        installer.promote("toy");
        assertThat(answer(model, 1).revision()).isEqualTo("2");
        assertThat(events).containsExactly("run 1", "run 2");
        assertThat(installer.staged()).isEmpty();
    }

    @Test
    public void aCandidateGoesWhenItIsDroppedOrAnotherIsStaged() throws Exception {
        installer.install(toy("1"));
        installer.stage(toy("2"));
        installer.stage(toy("3"));
        assertThat(bundles("toys")).hasSize(2);

        installer.drop("toys");

        assertThat(bundles("toys")).hasSize(1);
        assertThat(revisionOf("toy")).isEqualTo("1");
        assertThatThrownBy(() -> installer.promote("toy")).isInstanceOf(BadRequestException.class);
    }

    @Test
    public void rollingBackWalksThroughABoundedNumberOfJarsWhoseFilesAreGone() throws Exception {
        for (int revision = 1; revision <= 6; revision++) {
            Path jar = ToyJar.revision("" + revision)
                    .header("Bundle-SymbolicName", "rolled")
                    .in(folder);
            installer.install(jar);
            Files.delete(jar);
        }
        Model model = negation("toy");
        for (int revision = 5; revision >= 2; revision--) {
            installer.rollBack("toy");
            assertThat(answer(model, 1).revision()).isEqualTo("" + revision);
        }
        assertThatThrownBy(() -> installer.rollBack("toy")).hasMessageContaining("no earlier jar");

        bundles("rolled").getFirst().update();
        assertThat(answer(model, 1).revision()).isEqualTo("2");
    }

    @Test
    public void aRemovedSiteFailsItsModelsAndCanBeRolledBack() throws Exception {
        installer.install(ToyJar.revision("1").sites("toy", "toy2").in(folder));
        Model model = negation("toy2");

        installer.remove("toy");

        assertThat(bundles("toys")).isEmpty();
        assertThatThrownBy(() -> answer(model, 1)).isInstanceOf(SiteUnavailableException.class);
        assertThat(installer.rollBack("toy").sites()).hasSize(2);
        assertThat(answer(model, 1).site()).isEqualTo("toy2");
    }

    @Test
    public void anotherBundleMayStandInFrontOfASiteUntilItIsRolledBack() throws Exception {
        installer.install(toy("1"));
        installer.install(
                ToyJar.revision("2").header("Bundle-SymbolicName", "rival").in(folder));
        assertThat(revisionOf("toy")).isEqualTo("2");

        assertThat(installer.rollBack("toy").bundle()).isEqualTo("toys");

        assertThat(answer(negation("toy"), 1).revision()).isEqualTo("1");
        assertThat(bundles("rival")).isEmpty();
    }

    @Test
    public void aSingletonThatImportsItsOwnPackageRunsItsOwnCode() throws Exception {
        String own = ToySite.class.getPackageName();
        ToyJar jar = ToyJar.revision("1")
                .header("Bundle-SymbolicName", "toys;singleton:=true")
                .header("Export-Package", own)
                .importing(own);
        installer.install(jar.in(folder));
        installer.install(jar.in(folder));

        Bundle serving = bundles("toys").getFirst();
        assertThat(FrameworkUtil.getBundle(serving.loadClass(ToySite.class.getName())))
                .isEqualTo(serving);
    }

    @Test
    public void anAbsentDeviceIsInstalledButReplacesNoReadyOne() throws Exception {
        assertThat(installer.install(toy("absent")).sites().getFirst().casesPassed())
                .isZero();
        installer.install(toy("1"));

        assertThatThrownBy(() -> installer.install(toy("absent"))).hasMessageContaining("no toy is plugged in");
        assertThat(revisionOf("toy")).isEqualTo("1");
    }

    @Test
    public void aProviderIsSwappedWithItsSettingsWhetherItsSitesAreOnOrOff() {
        Path jar = jarOf("dev.tensite.provider.modeled");
        assertThat(installer.install(jar).sites()).isEmpty();
        runtime.configure(Map.of("modeled", "on", "modeled2", "on"));
        Model model = negation("modeled2");
        long before = answer(model, 1).generation();

        assertThat(installer.install(jar).sites()).hasSize(2);

        assertThat(answer(model, 1).generation()).isGreaterThan(before);
        runtime.configure(Map.of("modeled", "off"));
        assertThat(site("modeled")).isEmpty();
    }

    @Test
    public void aSettingThinsTheTable() throws Exception {
        int all = casesOf(installer.install(toy("1")));
        runtime.configure(Map.of("install_cases_percent", "50"));
        answer(negation("toy"), 1);

        assertThat(casesOf(installer.install(toy("2")))).isLessThan(all);
    }

    private static int casesOf(Installation installation) {
        Installation.Site site = installation.sites().getFirst();
        return site.casesPassed() + site.casesDeclined();
    }

    @Test
    public void whatTheRuntimeNeedsCannotGo() throws Exception {
        installer.install(toy("1"));

        assertThatThrownBy(() -> installer.remove("cpu"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("last site that can serve");
        assertThatThrownBy(() -> installer.remove("dev.tensite.formats")).isInstanceOf(RefusedException.class);
        assertThatThrownBy(() -> installer.install(jarOf("dev.tensite.runtime.core")))
                .hasMessageContaining("the runtime itself");
        assertThatThrownBy(() -> installer.remove("abacus")).isInstanceOf(BadRequestException.class);
        assertThat(answer(negation("cpu"), 1).site()).isEqualTo("cpu");
    }

    @Test
    public void twoInstallsAtOnceBothEnd() throws Exception {
        installer.install(toy("1"));
        Path second = toy("2");
        Path third = toy("3");
        Gate gate = new Gate();
        open.push(gate);
        hook = gate.at("activate 2");
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Future<Installation> first = threads.submit(() -> installer.install(second));
            gate.awaitBlocked();
            Future<Installation> next = threads.submit(() -> installer.install(third));
            Thread.sleep(100);
            gate.close();

            assertThat(first.get().sites().getFirst().previous().orElseThrow().revision())
                    .isEqualTo("1");
            assertThat(next.get().sites().getFirst().previous().orElseThrow().revision())
                    .isEqualTo("2");
        }
        assertThat(revisionOf("toy")).isEqualTo("3");
        assertThat(bundles("toys")).hasSize(1);
    }
}
