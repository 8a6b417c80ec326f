package dev.tensite.gpucheck.peers;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** How calls are timed, here and in the PyTorch script alike. */
public final class Timing {
    private Timing() {}

    /** The median of the calls that fill a round. There is at least one. */
    public static double medianMillis(Runnable call, Duration round) {
        List<Double> times = new ArrayList<>();
        long begin = System.nanoTime();
        do {
            long start = System.nanoTime();
            call.run();
            times.add((System.nanoTime() - start) / 1e6);
        } while (System.nanoTime() - begin < round.toNanos());
        return median(times);
    }

    public static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
