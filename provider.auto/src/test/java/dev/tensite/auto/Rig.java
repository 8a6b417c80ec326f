package dev.tensite.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.admin.Routing;
import dev.tensite.auto.route.Clocks;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.modeled.Behaviour;
import dev.tensite.modeled.ModeledSite;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A runtime with the auto site and a CPU that takes 100 ns for each operation, on clocks that only tests move. */
abstract class Rig {
    static final Duration PATIENCE = Duration.ofSeconds(20);
    static final Tensor X = random(1, 16, 16);
    static final Tensor WEIGHTS = random(2, 16, 16);

    final AtomicLong nanos = new AtomicLong();
    final AtomicReference<Instant> today = new AtomicReference<>(Instant.parse("2026-03-01T00:00:00Z"));
    final List<String> log = new CopyOnWriteArrayList<>();
    final AtomicInteger pauses = new AtomicInteger();
    final SiteRegistry registry = new SiteRegistry(Duration.ofSeconds(2));
    final Settings settings = new Settings();
    final LocalRuntime runtime = new LocalRuntime(registry, settings, null);
    final ScriptedSite cpu = new ScriptedSite("cpu", nanos, work -> 100 * work);
    final ScriptedSite gpu = new ScriptedSite("gpu", nanos, work -> 50_000 + work);

    @TempDir
    Path folder;

    AutoSite auto;
    Generation autoGeneration;
    Routing routing;
    Model model;

    @BeforeEach
    void start() {
        settings.add(registry.dispatches());
        registry.add(cpu);
        startAuto();
        set("profile_dir", folder.resolve("profiles").toString());
        model = product(WEIGHTS);
    }

    void startAuto() {
        auto = new AutoSite(registry, new Clocks(nanos::get, today::get, _ -> pauses.incrementAndGet()), log::add);
        settings.add(auto);
        autoGeneration = registry.add(auto);
        routing = auto.routing();
    }

    void stopAuto() {
        registry.remove(autoGeneration);
        settings.remove(auto);
        auto.close();
    }

    @AfterEach
    void stop() {
        runtime.close();
        stopAuto();
    }

    Model product(Tensor weights) {
        return runtime.define(Formula.of(x -> x.matmul(weights)));
    }

    void set(String key, Object value) {
        runtime.configure(Map.of(key, value.toString()));
    }

    void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    /** Makes a call, lets its background work end, and gives who answered and why, as in "cpu ABSENT". */
    String call(Model called, Tensor input) {
        String answer = answerOf(called.run(input));
        settle();
        return answer;
    }

    String call() {
        return call(model, X);
    }

    String reason() {
        return model.run(X).route().legs().getLast().reason();
    }

    static String answerOf(Result result) {
        Route.Leg leg = result.route().legs().getLast();
        return leg.site() + " " + leg.decision();
    }

    void settle() {
        try {
            assertThat(routing.awaitTrials(PATIENCE)).isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Calls often enough for a trial run, and gives the answer after it. */
    String learn(Model called, Tensor input) {
        for (int i = 0; i < 3; i++) {
            call(called, input);
        }
        return call(called, input);
    }

    /** Installs the device and lets it win the model. Nothing runs in the background afterwards. */
    Generation offloading() {
        set("verify_budget_percent", 0);
        Generation device = registry.add(gpu);
        assertThat(learn(model, X)).isEqualTo("gpu DEVICE");
        set("trial_budget_percent", 0);
        gpu.runs.set(0);
        cpu.runs.set(0);
        return device;
    }

    static ModeledSite modeled(String name, String behaviour) {
        return new ModeledSite(name, Behaviour.parse(behaviour));
    }

    static Tensor random(long seed, int rows, int columns) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[rows * columns];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return Tensor.of(values, rows, columns);
    }

    static Tensor doubled(Tensor tensor) {
        float[] values = tensor.toFloatArray();
        for (int i = 0; i < values.length; i++) {
            values[i] *= 2;
        }
        return Tensor.of(values, tensor.shape());
    }

    Tensor onCpu(Tensor weights, Tensor input) {
        LoadOptions options = LoadOptions.builder().site("cpu").build();
        try (Model named = runtime.define(Formula.of(x -> x.matmul(weights)), options)) {
            return named.run(input).get(0);
        }
    }

    /** Blocks as a driver does, deaf to interrupts. */
    static void block(CountDownLatch until) {
        while (until.getCount() > 0) {
            Thread.interrupted();
            LockSupport.parkNanos(1_000_000);
        }
    }

    static void eventually(BooleanSupplier condition) {
        long end = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean() && System.nanoTime() < end) {
            LockSupport.parkNanos(2_000_000);
        }
        assertThat(condition.getAsBoolean()).isTrue();
    }
}
