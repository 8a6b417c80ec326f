package dev.tensite.bench.targets;

import dev.tensite.bench.Rounds;

/** One race at one thread count. */
record Speed(String name, int threads, Target target, Rounds.Comparison times) {
    boolean isMet() {
        return target.isMetBy(times.ratio());
    }
}
