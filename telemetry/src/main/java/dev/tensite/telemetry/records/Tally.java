package dev.tensite.telemetry.records;

import dev.tensite.telemetry.records.Keys.Candidate;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How many runs had one set of events. A call adds to one tally, however many kernels it ran. */
final class Tally {
    /** The sites that could have answered, as of a reading of {@link System#nanoTime}. */
    record Candidates(List<Candidate> sites, long time) {}

    final LongAdder runs = new LongAdder();
    volatile @Nullable Candidates candidates;
}
