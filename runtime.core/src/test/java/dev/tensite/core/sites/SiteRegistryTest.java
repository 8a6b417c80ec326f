package dev.tensite.core.sites;

import static dev.tensite.core.testing.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.CancelledException;
import dev.tensite.Deopt;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Health;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.RuntimeListener;
import dev.tensite.SiteStatus;
import dev.tensite.SiteUnavailableException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.testing.CountingSite;
import dev.tensite.core.testing.Fixtures;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.SiteException;
import dev.tensite.site.TensorExecutor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class SiteRegistryTest {
    private final SiteRegistry registry = new SiteRegistry(Duration.ofSeconds(20));
    private final CountingSite first = new CountingSite("cpu", "first");
    private final CountingSite second = new CountingSite("cpu", "second");
    private final Generation old = registry.add(first);
    private final LocalRuntime runtime = Fixtures.runtime(registry);
    private final Model model = runtime.define(Formula.of(Expr::neg));
    private final List<String> events = new CopyOnWriteArrayList<>();

    @BeforeEach
    void listen() {
        runtime.subscribe(new RuntimeListener() {
            @Override
            public void deopted(Deopt deopt) {
                events.add("deopted " + deopt.reason());
            }

            @Override
            public void lost(SiteStatus site) {
                events.add("lost " + site.name());
            }

            @Override
            public void swapped(SiteStatus before, SiteStatus after) {
                events.add(before.revision() + " to " + after.revision());
            }
        });
    }

    private String answeringRevision() {
        Result result = model.run(vector(1));
        assertThat(result.get(0)).isEqualTo(vector(-1));
        return result.route().legs().getFirst().revision();
    }

    @Test
    void aNamedDeviceHasADeadlineWithoutAuto() {
        assertThat(registry.dispatches().deviceDeadlineNanos()).isEqualTo(TimeUnit.MINUTES.toNanos(1));
        Settings settings = new Settings();
        settings.add(registry.dispatches());
        settings.change(Map.of("device_deadline_ms", "20"));
        CountingSite device = new CountingSite("device", "1");
        device.beforeRun = () -> {
            while (!Thread.interrupted()) {
                LockSupport.park();
            }
        };
        registry.add(device);
        Model named = runtime.define(
                Formula.of(Expr::neg), LoadOptions.builder().site("device").build());

        assertThatThrownBy(() -> named.run(vector(1))).hasMessageContainingAll("hung", "device_deadline_ms");
        assertThat(events).containsExactly("lost device");
    }

    @Test
    void theNewestGenerationServesAndTheOlderReturns() {
        assertThat(answeringRevision()).isEqualTo("first");
        Generation newer = registry.add(second);
        assertThat(answeringRevision()).isEqualTo("second");

        registry.remove(newer);

        assertThat(answeringRevision()).isEqualTo("first");
        assertThat(second.open).hasValue(0);
        assertThat(events).containsExactly("first to second", "second to first");
    }

    @Test
    void aLeaseKeepsExecutablesOpenWhileItsGenerationDrains() {
        Thread remover = Thread.ofPlatform().unstarted(() -> registry.remove(old));
        first.beforeRun = () -> {
            remover.start();
            awaitRetirement(old);
            assertThat(first.open).hasValue(1);
        };

        assertThat(answeringRevision()).isEqualTo("first");
        assertThat(first.open).hasValue(0);
    }

    @Test
    void aCallWhoseGenerationVanishedWaitsForTheNextAndRunsAgain() {
        first.beforeRun = () -> {
            Thread.ofPlatform().start(() -> {
                registry.remove(old);
                registry.add(second);
            });
            awaitRetirement(old);
            throw new NoClassDefFoundError("a class of an uninstalled bundle");
        };

        assertThat(answeringRevision()).isEqualTo("second");
    }

    private static void awaitRetirement(Generation generation) {
        while (!generation.isRetired()) {
            Thread.onSpinWait();
        }
    }

    @Test
    void waitingForASiteIsBounded() {
        SiteRegistry impatient = new SiteRegistry(Duration.ofMillis(30));
        impatient.remove(impatient.add(second));

        assertThatThrownBy(() -> impatient.lease("cpu", CallContext.unobserved()))
                .isInstanceOf(SiteUnavailableException.class);
    }

    @Test
    void aSlowDrainDoesNotUseUpTheWaitForTheSitesReturn() {
        SiteRegistry impatient = new SiteRegistry(Duration.ofSeconds(1));
        Generation busy = impatient.add(second);
        assertThat(busy.lease()).isTrue();

        impatient.remove(busy);

        assertThatThrownBy(() -> impatient.lease("cpu", new Call(Duration.ofMillis(50), null)))
                .as("it waits until its own deadline")
                .isInstanceOf(CancelledException.class);
    }

    @Test
    void aCallWhoseRouterWasUninstalledRunsAgain() {
        registry.add(new VanishingRouter());

        assertThat(answeringRevision()).isEqualTo("first");
    }

    private final class VanishingRouter implements TensorExecutor, Router {
        @Override
        public SiteCard card() {
            return new CountingSite("auto", "1").card();
        }

        @Override
        public Executable prepare(Program program, PrepareOptions options) {
            throw new UnsupportedException("it only routes");
        }

        @Override
        public List<Tensor> route(Job job, List<Tensor> inputs, Call call) {
            Generation own = registry.serving("auto").orElseThrow();
            Thread.ofPlatform().start(() -> registry.remove(own));
            awaitRetirement(own);
            throw new NoClassDefFoundError("a class of an uninstalled bundle");
        }
    }

    @Test
    void anObserverWhoseBundleHasGoneCostsNoCall() {
        registry.dispatches().add(new DispatchObserver() {
            @Override
            public KernelObserver kernels(Generation site, Job job) {
                return new KernelObserver() {
                    @Override
                    public void kernel(Node node, String kernel, long nanos) {}

                    @Override
                    public void complete() {
                        throw new NoClassDefFoundError("a class of an uninstalled bundle");
                    }
                };
            }

            @Override
            public void answered(Generation site, Job job, Leg leg, long nanos) {
                throw new NoClassDefFoundError("a class of an uninstalled bundle");
            }
        });

        assertThat(answeringRevision()).isEqualTo("first");
    }

    @Test
    void aListenerThatFailsToLinkStopsNoSwap() {
        runtime.subscribe(new RuntimeListener() {
            @Override
            public void swapped(SiteStatus before, SiteStatus after) {
                throw new NoClassDefFoundError("a class of an uninstalled bundle");
            }
        });

        registry.add(second);

        assertThat(answeringRevision()).isEqualTo("second");
    }

    @Test
    void anErrorInASitesCodeBlamesTheSite() {
        first.beforeRun = () -> {
            throw new StackOverflowError();
        };

        assertThatThrownBy(() -> model.run(vector(1))).isInstanceOf(SiteException.class);
    }

    @Test
    void aNamedSiteIsNeverReplaced() {
        LoadOptions onDevice = LoadOptions.builder().site("device").build();
        assertThatThrownBy(() -> runtime.define(Formula.of(Expr::neg), onDevice))
                .hasMessage("site \"device\" is not installed; the sites are auto, cpu");

        CountingSite device = new CountingSite("device", "1");
        device.health = Health.absent("no driver");
        device.operations = Set.of("add");
        registry.add(device);
        assertThatThrownBy(() -> runtime.define(Formula.of(Expr::neg), onDevice))
                .hasMessage("site \"device\" is absent: no driver");
        assertThat(runtime.health().isReady()).isTrue();

        device.health = Health.ready();
        assertThatThrownBy(() -> runtime.define(Formula.of(Expr::neg), onDevice).run(vector(1)))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("does not have neg");
        assertThat(first.ran).isEmpty();
    }

    @Test
    void aLostDeviceStaysOutAndDegradesHealth() {
        first.beforeRun = () -> {
            throw new DeviceLostException("fell off the bus", true);
        };

        assertThatThrownBy(this::answeringRevision).isInstanceOf(DeviceLostException.class);
        assertThatThrownBy(this::answeringRevision).isInstanceOf(SiteUnavailableException.class);
        assertThat(runtime.health().restartNeeded()).isTrue();
        assertThat(runtime.health().detail()).contains("cpu: fell off the bus");
        assertThat(events).containsExactly("lost cpu");
    }

    @Test
    void deoptsAreBoundedAndGoWithTheirGeneration() {
        for (long fingerprint = 0; fingerprint <= DeoptGuard.CAPACITY; fingerprint++) {
            old.deopts().record(fingerprint, "cuda_error", "detail");
        }
        assertThat(runtime.deopts()).hasSize(DeoptGuard.CAPACITY);
        assertThat(events).contains("deopted cuda_error");

        registry.add(second);

        assertThat(runtime.deopts()).isEmpty();
    }
}
