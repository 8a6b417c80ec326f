package dev.tensite.cpu.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
    private static final Geometry GEOMETRY = Geometry.of(8);

    private record Source(Function<KernelSpec, Kernel> kernels) implements VectorSource {
        @Override
        public int lanes() {
            return GEOMETRY.lanes();
        }

        @Override
        public Kernel create(KernelSpec spec) {
            return kernels.apply(spec);
        }
    }

    @Test
    void aTileForOneStrideIsWarmedOnceItIsUsedOrAwaited() throws InterruptedException {
        BlockingQueue<KernelSpec> made = new LinkedBlockingQueue<>();
        try (Kernels kernels = Kernels.warming(new Source(spec -> {
            made.add(spec);
            return _ -> {};
        }))) {
            int vectors = GEOMETRY.tileVectors();
            var _ = kernels.tile(6, vectors, 100, false);
            Kernel used = kernels.tile(6, vectors, 200, false);
            // A call does not wait for the warmer's lock, and leaves its offer to the next.
            while (made.size() < 2) {
                used.run(new Arguments());
                Thread.sleep(1);
            }
            assertThat(List.of(made.take(), made.take()))
                    .containsExactly(new KernelSpec.Tile(6, vectors), new KernelSpec.Tile(6, vectors, 200, false));

            assertThat(kernels.awaitWarm(Duration.ofMinutes(1))).isTrue();
            assertThat(made).containsExactly(new KernelSpec.Tile(6, vectors, 100, false));
        }
    }

    @Test
    void aKernelThatKeepsAllocatingIsReplacedByAFreshCopy() throws InterruptedException {
        AtomicInteger copies = new AtomicInteger();
        VectorSource vectors =
                new Source(_ -> copies.incrementAndGet() == 1 ? a -> a.offsets = new int[1] : a -> a.depth = -1);
        KernelSlot slot = new KernelSlot(new KernelSpec.RowNorm(), _ -> {});
        try (Warmer warmer = new Warmer(vectors)) {
            warmer.add(slot);
            assertThat(warmer.await(Duration.ofMinutes(1))).isTrue();
        }

        Arguments arguments = new Arguments();
        slot.run(arguments);
        assertThat(arguments.depth).isEqualTo(-1);
        assertThat(copies).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 10, 12, 15})
    void theTallestTileComputesAnyNumberOfRowsAndLeavesTheArgumentsAlone(int rows) {
        KernelSpec spec = new KernelSpec.Tile(Geometry.TILE_ROWS, GEOMETRY.tileVectors());
        Kernel plain = PlainKernels.create(spec, GEOMETRY);
        // As a real tile does, this reads all of its rows before it writes any.
        Kernel whole = a -> {
            assertThat(a.rows % Geometry.TILE_ROWS).isZero();
            float[] sums = a.z.floats;
            a.z.floats = sums.clone();
            plain.run(a);
            a.z.floats = sums;
        };
        KernelSlot tall = new KernelSlot(spec, plain);
        tall.replace(whole);
        Arguments expected = product(rows);
        Arguments actual = product(rows);

        Kernel standIn = new ShortTile(tall, _ -> {});
        for (int pass = 0; pass < 2; pass++) {
            plain.run(expected);
            standIn.run(actual);
        }

        assertThat(actual.out.floats).containsExactly(expected.out.floats);
    }

    /** Adds a product to its own result. */
    private static Arguments product(int rows) {
        Random random = new Random(rows);
        float[] values = new float[4096];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat();
        }
        Arguments a = new Arguments();
        a.rows = rows;
        a.columns = GEOMETRY.panelWidth();
        a.depth = 8;
        a.gap = 512;
        a.adds = true;
        a.x.set(values, 1, 11);
        a.y.set(values, 2, 0);
        a.start.set(values, 3, 0);
        a.out.set(values.clone(), 5, 70);
        a.z.set(a.out.floats, 5, 70);
        return a;
    }
}
