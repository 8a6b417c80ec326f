package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.CancelledException;
import dev.tensite.ElementType;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.composite.Gelu;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.simd.VectorKernels;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.site.CallContext;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuSiteTest {
    private final CpuSite site = new CpuSite(Kernels.plain());

    @AfterEach
    void close() {
        site.close();
    }

    static Example encoderLayer(int length) {
        return Example.of(length, new int[] {length, 64}, (x, source) -> {
            Term heads = x.matmul(source.weight(64, 64)).reshape(length, 4, 16).transpose(1, 0, 2);
            Term scores = heads.matmul(heads.transpose(0, 2, 1)).mul(0.01);
            Term mixed = Softmax.of(scores, 2).matmul(heads).transpose(1, 0, 2).reshape(length, 64);
            Term hidden = Gelu.of(mixed.matmul(source.weight(64, 600)).mul(0.02), false);
            return List.of(LayerNorm.of(hidden.matmul(source.weight(600, 64)).add(x), 1e-5, true));
        });
    }

    /** Such inputs are read where they lie, with nothing to spare after them, and such outputs are written in place. */
    @ParameterizedTest
    @CsvSource({"700, 7, 700", "67, 64, 67", "5, 1024, 5", "300, 30, 300"})
    void largeOperandsAndResultsOfProductsNeedNoCopies(int rows, int depth, int columns) {
        Random random = new Random(rows);
        List<Tensor> inputs = List.of(Example.gaussian(random, rows, depth), Example.gaussian(random, depth, columns));
        WeightScope scope = new WeightScope("products");
        Program program = Trace.program(scope, inputs.stream().map(Tensor::type).toList(), (_, terms) -> {
            Term product = terms.get(0).matmul(terms.get(1));
            return List.of(product, product.max(0), product);
        });
        try (CpuSite plain = new CpuSite(Kernels.plain());
                CpuSite vectors = new CpuSite(Kernels.cold(new VectorKernels()))) {
            Example example = new Example(scope, program, inputs);
            example.assertAgrees(vectors, 2e-6);
            List<Tensor> first = example.runOn(plain, CallContext.unobserved());
            float[] kept = first.getFirst().toFloatArray();
            List<Tensor> others = inputs.stream()
                    .map(input -> Example.gaussian(random, input.shape()))
                    .toList();
            new Example(scope, program, others).assertAgrees(plain, 2e-6);
            assertThat(first.getFirst().toFloatArray()).isEqualTo(kept);
        }
    }

    @Test
    void anEncoderLayerNeedsNoCopy() {
        assertThat(encoderLayer(37).assertAgrees(site, 1e-4).kernels)
                .containsExactly("matmul", "attention", "matmul", "matmul", "layer norm");
    }

    @Test
    void aWeightIsPackedOnceForAllShapesUntilItsScopeIsReleased() {
        WeightScope scope = new WeightScope("counted");
        AtomicInteger reads = new AtomicInteger();
        Constant held = scope.weight(Example.gaussian(new Random(1), 40, 50));
        Constant weight = new Constant() {
            @Override
            public TensorType type() {
                return held.type();
            }

            @Override
            public Tensor tensor() {
                reads.incrementAndGet();
                return held.tensor();
            }

            @Override
            public Optional<Scope> scope() {
                return held.scope();
            }
        };
        IntConsumer prepare = rows -> {
            List<TensorType> types = List.of(TensorType.of(ElementType.FLOAT32, rows, 40));
            Program program = Trace.program(
                    scope, types, (trace, x) -> List.of(x.getFirst().matmul(trace.constant(weight))));
            site.prepare(program, PrepareOptions.defaults()).close();
        };
        IntStream.of(1, 7, 300).forEach(prepare);
        assertThat(reads).hasValue(1);
        site.release(scope);
        prepare.accept(7);
        assertThat(reads).hasValue(2);
    }

    @Test
    void memoryIsReusedAndHeldToTheLimit() {
        Example chain = Example.of(1, new int[] {256, 256}, (x, _) -> {
            Term result = x;
            for (int i = 0; i < 50; i++) {
                result = Softmax.of(result, 1);
            }
            return List.of(result);
        });
        long tensor = 256 * 256 * Float.BYTES;
        chain.prepare(site, PrepareOptions.defaults().withMaxCallBytes(4 * tensor))
                .close();
        assertThatThrownBy(() -> chain.prepare(site, PrepareOptions.defaults().withMaxCallBytes(2 * tensor)))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("above the limit of " + 2 * tensor);
    }

    @Test
    void trimmingFreesIdleScratch() {
        encoderLayer(64).runOn(site, CallContext.unobserved());
        assertThat(site.trimMemory()).isGreaterThan(64 * 600 * Float.BYTES);
        assertThat(site.trimMemory()).isZero();
    }

    @Test
    void aCancelledCallStopsBetweenCommandsAndLeavesTheSiteUsable() {
        Example example = encoderLayer(20);
        Recorder impatient = new Recorder() {
            @Override
            public void checkpoint() {
                if (kernels.size() == 2) {
                    throw new CancelledException("the deadline has passed");
                }
            }
        };
        assertThatThrownBy(() -> example.runOn(site, impatient)).isInstanceOf(CancelledException.class);
        assertThat(impatient.kernels).hasSize(2);
        example.assertAgrees(site, 1e-4);
    }

    @Test
    void aNodeWithoutKernelIsReportedAsAMiss() {
        Example doubles = Example.of(1, new int[] {5, 5}, (x, _) -> {
            Term wide = x.cast(ElementType.FLOAT64);
            return List.of(wide.matmul(wide).add(1));
        });
        assertThat(doubles.assertAgrees(site, 1e-7).misses).containsExactly("matmul");
    }

    @Test
    void manyCallersWithMixedShapesGetTheResultsOfOne() throws Exception {
        List<Callable<Boolean>> calls = new ArrayList<>();
        for (int length : new int[] {1, 9, 64, 131}) {
            Example example = encoderLayer(length);
            site.configure(Map.of("threads", "1"));
            List<Tensor> alone = example.runOn(site, CallContext.unobserved());
            site.configure(Map.of("threads", "20"));
            Executable shared = example.prepare(site, PrepareOptions.defaults());
            calls.addAll(Collections.nCopies(
                    16,
                    () -> shared.run(example.inputs(), CallContext.unobserved()).equals(alone)));
        }
        Collections.shuffle(calls, new Random(1));
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Boolean> same : callers.invokeAll(calls)) {
                assertThat(same.get()).isTrue();
            }
        }
    }
}
