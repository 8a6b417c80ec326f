package dev.tensite.modeled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.Request;
import dev.tensite.site.SiteOutOfMemoryException;
import dev.tensite.testkit.Conformance;
import dev.tensite.testkit.Report;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ModeledSiteTest {
    private static final Tensor INPUT = Tensor.of(new float[] {1, 2, 3, 4}, 2, 2);
    private static final Program NEGATION = program(new WeightScope("test"), INPUT.type(), Term::neg);

    private static Program program(WeightScope scope, TensorType type, UnaryOperator<Term> body) {
        return Trace.program(scope, List.of(type), (_, inputs) -> List.of(body.apply(inputs.getFirst())));
    }

    private static ModeledSite site(String behaviour) {
        return new ModeledSite("modeled", Behaviour.parse(behaviour));
    }

    private static Tensor run(ModeledSite site, Program program, Tensor input) {
        return site.execute(Request.of(program, List.of(input))).getFirst();
    }

    @Test
    void conformsOnASpreadOfTheTable() {
        Report report = Conformance.of(site("on"))
                .only(name -> name.hashCode() % 8 == 0)
                .run();
        assertThat(report.conforms()).as("%s", report).isTrue();
        assertThat(report.declined()).isEmpty();
    }

    @Test
    void roundsDifferentlyByOneUnitAtMostAndAlwaysAlike() {
        float[] values = new float[1000];
        for (int i = 0; i < values.length; i++) {
            values[i] = i / 300f;
        }
        Tensor input = Tensor.of(values);
        Program exp = program(new WeightScope("test"), input.type(), Term::exp);
        Tensor exact =
                Interpreter.run(exp, List.of(input), CallContext.unobserved()).getFirst();
        Tensor modeled = run(site("on"), exp, input);

        assertThat(modeled).isNotEqualTo(exact).isEqualTo(run(site("on"), exp, input));
        float[] wanted = exact.toFloatArray();
        float[] got = modeled.toFloatArray();
        assertThat(got[0]).isEqualTo(1);
        for (int i = 0; i < got.length; i++) {
            assertThat(got[i]).isBetween(Math.nextDown(wanted[i]), Math.nextUp(wanted[i]));
        }
    }

    @Test
    void chargesLaunchTransferAndWork() {
        ModeledSite site = site("launch_us=5,transfer_gbps=0.5,gflops=0.01");
        run(site, NEGATION, INPUT);

        assertThat(site.modeledTime()).isEqualTo(Duration.ofNanos(5000 + 32 * 2 + NEGATION.work() * 100));
        assertThat(site.card().device().isPhysical()).isFalse();
        assertThat(site.flush()).hasToString("1 runs, 16 bytes up, 16 bytes down, 1 synchronisations");
        assertThat(site.flush().runs()).isZero();
    }

    @Test
    void weightsAreUploadedOnceAndTakeMemoryUntilFreed() {
        ModeledSite site = site("memory_mb=1");
        Tensor one = Tensor.of(new float[1], 1);
        WeightScope first = new WeightScope("first");
        Program a = weighted(first);
        Program b = weighted(new WeightScope("second"));

        run(site, a, one);
        run(site, a, one);
        assertThat(site.flush().uploadedBytes()).isEqualTo(400_000 + 2 * 4);
        assertThatThrownBy(() -> run(site, b, one)).isInstanceOf(SiteOutOfMemoryException.class);
        site.release(first);
        run(site, b, one);
        assertThat(site.trimMemory()).isEqualTo(400_000);
    }

    private static Program weighted(WeightScope scope) {
        float[] values = new float[100_000];
        Arrays.fill(values, 3);
        Constant weight = scope.weight(Tensor.of(values));
        return Trace.program(
                scope,
                List.of(TensorType.of(ElementType.FLOAT32, 1)),
                (trace, inputs) -> List.of(inputs.getFirst().add(trace.constant(weight))));
    }

    @ParameterizedTest
    @CsvSource({
        "ASSEMBLY_FAILURE, dev.tensite.site.AssemblyFailedException",
        "OUT_OF_MEMORY, dev.tensite.site.SiteOutOfMemoryException",
        "LAUNCH_ERROR, dev.tensite.site.SiteException",
        "FAILED_READBACK, dev.tensite.site.SiteException",
        "HANG, dev.tensite.site.DeviceLostException",
        "DEVICE_LOSS, dev.tensite.site.DeviceLostException"
    })
    void aFaultThrowsItsTypeUntilItIsTakenAway(Fault fault, Class<?> type) {
        ModeledSite site = site("hang_ms=1," + fault.key() + "=1");
        assertThatThrownBy(() -> run(site, NEGATION, INPUT)).isExactlyInstanceOf(type);
        assertThat(site.fired(fault)).isEqualTo(1);

        site.behave(Behaviour.parse("on"));
        assertThat(run(site, NEGATION, INPUT).toFloatArray()).containsExactly(-1, -2, -3, -4);
    }

    @Test
    void silentFaultsChangeTheNumbers() {
        assertThat(run(site("wrong_numbers=1"), NEGATION, INPUT).toFloatArray()).containsExactly(-2, -4, -6, -8);
        assertThat(run(site("zeroed_row=1"), NEGATION, INPUT).toFloatArray()).containsExactly(-1, -2, 0, 0);
    }

    @Test
    void aHangLastsUntilTheBehaviourChanges() throws InterruptedException {
        ModeledSite site = site("hang=1");
        CompletableFuture<Tensor> call =
                CompletableFuture.supplyAsync(() -> run(site, NEGATION, INPUT), Thread::startVirtualThread);
        while (site.fired(Fault.HANG) == 0) {
            Thread.sleep(1);
        }
        assertThat(call).isNotDone();
        site.behave(Behaviour.parse("on"));
        assertThatThrownBy(call::join).hasCauseInstanceOf(DeviceLostException.class);
    }

    @Test
    void theSeedDecidesWhichCallsFail() {
        List<Boolean> wrong = wrongCalls("wrong_numbers=0.25,seed=1");
        assertThat(wrong).isEqualTo(wrongCalls("wrong_numbers=0.25,seed=1"));
        assertThat(wrong).isNotEqualTo(wrongCalls("wrong_numbers=0.25,seed=2"));
        assertThat(Collections.frequency(wrong, true)).isBetween(200, 300);
    }

    private static List<Boolean> wrongCalls(String behaviour) {
        ModeledSite site = site(behaviour);
        return Stream.generate(() -> run(site, NEGATION, INPUT).toFloatArray()[0] != -1)
                .limit(1000)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "gflop=1", "gflops", "gflops=0", "gflops=fast", "hang=1.5", "hang=NaN", "seed=1,"})
    void refusesWhatItCannotModel(String behaviour) {
        assertThatThrownBy(() -> Behaviour.parse(behaviour)).isInstanceOf(BadRequestException.class);
    }
}
