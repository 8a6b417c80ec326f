package dev.tensite.gpucheck.parts;

import dev.tensite.gpucheck.peers.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Two sides' median times over rounds in which they take turns, since a machine's speed drifts.
 *
 * @param ratio the other side's time over ours, and then the range of that among the rounds
 */
record Race(double oursMs, double otherMs, double ratio, double lowestRatio, double highestRatio) {
    private static final int ROUNDS = 5;

    /** One side's median milliseconds in one round. */
    interface Turn {
        double take() throws IOException;
    }

    /** Each side first has a round that does not count. */
    static Race between(Turn ours, Turn other) throws IOException {
        ours.take();
        other.take();
        List<Double> ourTimes = new ArrayList<>();
        List<Double> otherTimes = new ArrayList<>();
        List<Double> ratios = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            ourTimes.add(ours.take());
            otherTimes.add(other.take());
            ratios.add(otherTimes.getLast() / ourTimes.getLast());
        }
        double ourMedian = Timing.median(ourTimes);
        double otherMedian = Timing.median(otherTimes);
        return new Race(
                ourMedian, otherMedian, otherMedian / ourMedian, Collections.min(ratios), Collections.max(ratios));
    }

    static Turn turn(Runnable call, Stage stage) {
        return () -> Timing.medianMillis(call, stage.round());
    }
}
