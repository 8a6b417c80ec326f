package dev.tensite.core.reference;

import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.core.reference.Evaluation.floats;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.CancelledException;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.trace.LoopBody;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.Request;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgramTest {
    private final WeightScope scope = new WeightScope("test");

    @Test
    void aReverseLoopReadsAndStacksFromTheEnd() {
        LoopBody body = (sum, slice) -> List.of(sum.getFirst().add(slice.getFirst()), sum.getFirst());
        Program program = Trace.program(
                scope,
                List.of(TensorType.of(FLOAT32, 3)),
                (trace, inputs) -> trace.loop(3, List.of(trace.scalar(FLOAT32, 100)), inputs, true, body)
                        .orElseThrow());
        assertThat(Interpreter.run(program, List.of(floats(1, 2, 4)), CallContext.unobserved()))
                .containsExactly(Tensor.scalar(107f), floats(106, 104, 100));
    }

    @Test
    void aConstantOutputIsACopy() {
        Tensor weight = floats(1, 2);
        Program program = Trace.program(scope, List.of(), (trace, _) -> List.of(trace.constant(scope.weight(weight))));
        Tensor output =
                Interpreter.run(program, List.of(), CallContext.unobserved()).getFirst();
        assertThat(output).isEqualTo(weight);
        assertThat(TensorMemory.view(output).asOverlappingSlice(TensorMemory.view(weight)))
                .isEmpty();
    }

    @Test
    void theSiteCountsOnlyValuesThatLiveAtOnce() {
        Program program = negations();
        Request request = Request.of(program, List.of(floats(new double[100])));
        ReferenceSite site = new ReferenceSite();
        assertThat(site.execute(request.withOptions(PrepareOptions.defaults().withMaxCallBytes(800))))
                .containsExactlyElementsOf(request.inputs());
        assertThatThrownBy(() -> site.prepare(program, PrepareOptions.defaults().withMaxCallBytes(799)))
                .isInstanceOf(LimitExceededException.class);
    }

    @Test
    void anInterruptEndsARun() {
        Program program = negations();
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(
                            () -> Interpreter.run(program, List.of(floats(new double[100])), CallContext.unobserved()))
                    .isInstanceOf(CancelledException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private Program negations() {
        return Trace.program(
                scope,
                List.of(TensorType.of(FLOAT32, 100)),
                (_, inputs) -> List.of(inputs.getFirst().neg().neg().neg().neg()));
    }
}
