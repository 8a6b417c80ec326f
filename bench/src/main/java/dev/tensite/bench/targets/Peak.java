package dev.tensite.bench.targets;

import com.sun.management.ThreadMXBean;
import dev.tensite.TensiteException;
import dev.tensite.bench.Rounds;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The most float arithmetic that this machine does: fused multiply-adds that stay in the widest registers. */
final class Peak {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

    /** Enough independent chains to fill two units of latency five, and few enough for AVX2's 16 registers. */
    private static final int CHAINS = 12;

    private static final int STEPS = 100_000;
    private static final int WARMING_STEPS = 20;
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(30);

    private Peak() {}

    /** Operations per nanosecond, which is GFLOP/s, in the best round. */
    static double measure(int threads, Rounds method) throws InterruptedException {
        // Short loops reach the compiler soonest, but the first long one can make it start again.
        warm(WARMING_STEPS);
        warm(STEPS);
        long best = Long.MAX_VALUE;
        for (int round = 0; round < method.count(); round++) {
            Rounds.awaitQuiet();
            best = Math.min(best, Callers.nanosPerCall(threads, () -> multiplyAdd(STEPS), method.length()));
        }
        return 2.0 * CHAINS * SPECIES.length() * STEPS / best;
    }

    /** Vectors are objects until the optimising compiler has taken the loop. */
    private static void warm(int steps) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long start = System.nanoTime();
        long allocated;
        do {
            if (System.nanoTime() - start > LONGEST_WARM_UP.toNanos()) {
                throw new TensiteException("the JVM did not compile vector code; is its optimising compiler off?");
            }
            allocated = threads.getCurrentThreadAllocatedBytes();
            multiplyAdd(steps);
        } while (threads.getCurrentThreadAllocatedBytes() != allocated);
    }

    private static void multiplyAdd(int steps) {
        // The chains start from different values, or the compiler would merge them.
        FloatVector x = FloatVector.broadcast(SPECIES, 1f / steps);
        FloatVector c0 = x.add(x);
        FloatVector c1 = c0.add(x);
        FloatVector c2 = c1.add(x);
        FloatVector c3 = c2.add(x);
        FloatVector c4 = c3.add(x);
        FloatVector c5 = c4.add(x);
        FloatVector c6 = c5.add(x);
        FloatVector c7 = c6.add(x);
        FloatVector c8 = c7.add(x);
        FloatVector c9 = c8.add(x);
        FloatVector c10 = c9.add(x);
        FloatVector c11 = c10.add(x);
        for (int step = 0; step < steps; step++) {
            c0 = x.fma(x, c0);
            c1 = x.fma(x, c1);
            c2 = x.fma(x, c2);
            c3 = x.fma(x, c3);
            c4 = x.fma(x, c4);
            c5 = x.fma(x, c5);
            c6 = x.fma(x, c6);
            c7 = x.fma(x, c7);
            c8 = x.fma(x, c8);
            c9 = x.fma(x, c9);
            c10 = x.fma(x, c10);
            c11 = x.fma(x, c11);
        }
        FloatVector low = c0.add(c1).add(c2).add(c3).add(c4).add(c5);
        FloatVector high = c6.add(c7).add(c8).add(c9).add(c10).add(c11);
        // Using the result also keeps the compiler from dropping the loop.
        if (!(low.add(high).reduceLanes(VectorOperators.ADD) > 0)) {
            throw new IllegalStateException("a sum of positive numbers is not positive");
        }
    }
}
