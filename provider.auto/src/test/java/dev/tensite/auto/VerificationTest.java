package dev.tensite.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerificationTest extends Rig {
    @Test
    void aDeviceThatIsWrongFromTheStartIsCaughtInItsTrial() {
        gpu.after = Rig::doubled;
        registry.add(gpu);
        assertThat(learn(model, X)).isEqualTo("cpu DEOPTED");
        assertThat(runtime.deopts().getFirst().reason()).isEqualTo("numerical_divergence");
        assertThat(runtime.deopts().getFirst().detail()).contains("256 elements differ");
    }

    @Test
    void concurrentFirstCallsOfAnotherModelAreAllCompared() throws Exception {
        offloading();
        Tensor weights = random(7, 16, 16);
        Model other = product(weights);
        CountDownLatch together = new CountDownLatch(8);
        gpu.after = Rig::doubled;
        gpu.before = _ -> {
            together.countDown();
            block(together);
        };
        try (ExecutorService callers = Executors.newFixedThreadPool(8)) {
            Callable<Result> caller = () -> other.run(X);
            for (Future<Result> result : callers.invokeAll(Collections.nCopies(8, caller))) {
                assertThat(answerOf(result.get())).isEqualTo("cpu FALLBACK");
                assertThat(result.get().get(0)).isEqualTo(onCpu(weights, X));
            }
        }
    }

    @Test
    void agreementOnZerosVerifiesNothing() {
        offloading();
        gpu.after = Rig::doubled;
        Model other = product(random(7, 16, 16));
        assertThat(call(other, Tensor.zeros(X.type()))).isEqualTo("gpu DEVICE");
        assertThat(call(other, X)).isEqualTo("cpu FALLBACK");
    }

    @Test
    void aDeviceThatTurnsWrongIsCaughtBySamplingOnlyWithinItsBudget() {
        offloading();
        gpu.after = Rig::doubled;
        pass(Duration.ofSeconds(1));
        assertThat(List.of(call(), call())).containsOnly("gpu DEVICE");
        set("verify_budget_percent", 2);
        pass(Duration.ofSeconds(1));
        assertThat(List.of(call(), call())).containsExactly("gpu DEVICE", "cpu DEOPTED");
        assertThat(log).singleElement().asString().contains("a caller already has");
    }

    @Test
    void withAlwaysNoWrongResultGetsOut() {
        offloading();
        set("verify", "always");
        assertThat(call()).isEqualTo("gpu DEVICE");
        gpu.after = Rig::doubled;
        Result result = model.run(X);
        assertThat(answerOf(result)).isEqualTo("cpu FALLBACK");
        assertThat(cpu.runs).hasValue(2);
        assertThat(result.get(0)).isEqualTo(onCpu(WEIGHTS, X));
    }

    @Test
    void aClearedDeoptIsVerifiedAgain() {
        offloading();
        set("verify", "always");
        gpu.after = Rig::doubled;
        call();
        set("verify", "sampled");
        routing.clearDeopts("gpu");
        assertThat(call()).isEqualTo("cpu FALLBACK");
    }

    @Test
    void doubtfulResultsGoUnusedAndDeoptWhenTheyPersist() {
        offloading();
        set("verify", "always");
        Model faint = product(Tensor.zeros(WEIGHTS.type()));
        gpu.after = zeros -> {
            float[] values = zeros.toFloatArray();
            values[0] = 1e-7f;
            return Tensor.of(values, zeros.shape());
        };
        assertThat(List.of(call(faint, X), call(faint, X))).containsOnly("cpu FALLBACK");
        assertThat(runtime.deopts()).isEmpty();
        assertThat(List.of(call(faint, X), call(faint, X))).containsExactly("cpu FALLBACK", "cpu DEOPTED");
    }

    /** Layers that each scale their input to 8 bits by its own range, as dynamic quantisation does. */
    private Model quantised() {
        List<Tensor> layers =
                IntStream.range(0, 6).mapToObj(seed -> random(seed, 64, 64)).toList();
        return runtime.define(Formula.of(input -> {
            Expr x = input;
            for (Tensor weights : layers) {
                Expr step = x.max().sub(x.min()).div(255);
                x = x.div(step)
                        .cast(ElementType.INT32)
                        .cast(ElementType.FLOAT32)
                        .mul(step)
                        .matmul(weights);
            }
            return x;
        }));
    }

    @ParameterizedTest
    @CsvSource({"seed=1,modeled DEVICE", "wrong_numbers=1,cpu DEOPTED", "zeroed_row=1,cpu DEOPTED"})
    void onAQuantisedModelOnlyAWrongDeviceIsDeopted(String behaviour, String answer) {
        registry.add(modeled("modeled", behaviour));
        set("accept_non_physical", "on");
        set("verify", "always");
        Model model = quantised();
        learn(model, random(0, 32, 64));
        for (int seed = 1; seed < 12; seed++) {
            assertThat(call(model, random(seed, 32, 64))).isEqualTo(answer);
        }
    }
}
