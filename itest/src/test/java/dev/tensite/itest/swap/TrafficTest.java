package dev.tensite.itest.swap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Model;
import dev.tensite.admin.Installation;
import dev.tensite.bench.swap.Traffic;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** Short versions of what {@code bench/run swaps} does at length. */
public class TrafficTest extends InFelix {
    private Traffic traffic() throws InterruptedException {
        Traffic traffic = new Traffic(runtime, "auto", 8, Duration.ofMillis(2));
        open.push(traffic);
        traffic.awaitCalls(100);
        return traffic;
    }

    private WeakReference<ClassLoader> loaderOf(String bundle) {
        return new WeakReference<>(
                bundles(bundle).getFirst().adapt(BundleWiring.class).getClassLoader());
    }

    private void assertSwapsLoseAndLeaveNothing(String bundle, String site, int swaps) throws InterruptedException {
        Traffic traffic = traffic();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int swap = 0; swap < swaps; swap++) {
            long before = site(site).orElseThrow().generation();
            loaders.add(loaderOf(bundle));
            Installation installed = swap % 2 == 0 ? installer.install(jarOf(bundle)) : installer.rollBack(site);
            assertThat(installed.sites().getFirst().comparisons()).isNotEmpty();
            assertThat(site(site).orElseThrow().generation()).isGreaterThan(before);
            traffic.awaitCalls(100);
        }

        assertThat(traffic.problems()).isEmpty();
        assertThat(traffic.generations()).contains(site("cpu").orElseThrow().generation());
        await("the old class loaders to be collected", () -> {
            System.gc();
            return loaders.stream().allMatch(loader -> loader.refersTo(null));
        });
    }

    @Test
    public void swappingTheCpuSite() throws Exception {
        assertSwapsLoseAndLeaveNothing(CPU_BUNDLE, "cpu", 2);
    }

    @Test
    public void swappingAuto() throws Exception {
        assertSwapsLoseAndLeaveNothing(AUTO_BUNDLE, "auto", 4);
    }

    @Test
    public void aPlainUpdateOrRestartLosesNoCall() throws Exception {
        Traffic traffic = traffic();
        for (String name : List.of(CPU_BUNDLE, AUTO_BUNDLE)) {
            Bundle bundle = bundles(name).getFirst();
            bundle.update(Files.newInputStream(jarOf(name)));
            traffic.awaitCalls(100);
            bundle.stop();
            Thread.sleep(100);
            bundle.start();
            traffic.awaitCalls(100);
        }
        assertThat(traffic.problems()).isEmpty();
        assertThat(traffic.generations()).hasSize(3);
    }

    @Test
    public void aSiteIsDrainedBeforeItsActivatorStops() throws Exception {
        installer.install(ToyJar.revision("1").withActivator().in(folder));
        Model model = negation("toy");
        long before = answer(model, 1).generation();
        try (ExecutorService threads = Executors.newSingleThreadExecutor()) {
            Future<?> caller = threads.submit(() -> {
                while (answer(model, 1).generation() == before) {
                    Thread.onSpinWait();
                }
            });
            // With no stream, the framework reads the bundle's location again.
            bundles("toys").getFirst().update();
            caller.get();
        }
    }
}
