package dev.tensite.core.evidence;

import dev.tensite.Route;
import dev.tensite.admin.LedgerEntry;
import dev.tensite.admin.OffloadTotals;
import dev.tensite.site.Evidence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The latest things that the auto site did, and its totals. Recording takes no lock and reads no clock. */
public final class Ledger {
    public static final int CAPACITY = 1024;

    /** One execution of a program, or one site's part of a flush. */
    private record Line(
            long sequence,
            String action,
            String site,
            String decision,
            long uploadedBytes,
            long downloadedBytes,
            long synchronisations)
            implements LedgerEntry {}

    private record Totals(long successes, long fallbacks, long skipped) implements OffloadTotals {}

    private final AtomicReferenceArray<@Nullable LedgerEntry> lines = new AtomicReferenceArray<>(CAPACITY);
    private final AtomicLong written = new AtomicLong();
    private final LongAdder uploaded = new LongAdder();
    private final LongAdder downloaded = new LongAdder();
    private final LongAdder synchronised = new LongAdder();
    private final LongAdder successes = new LongAdder();
    private final LongAdder fallbacks = new LongAdder();
    private final LongAdder skipped = new LongAdder();
    private long flushLines;
    private Evidence atLastFlush = Evidence.none();

    /** Records an execution, and returns its sequence number. */
    public long executed(Route.Leg leg, long up, long down, long synchronisations) {
        if ((up | down | synchronisations) != 0) {
            uploaded.add(up);
            downloaded.add(down);
            synchronised.add(synchronisations);
        }
        return write("execute", leg.site(), leg.decision(), up, down, synchronisations);
    }

    /** Records what a site reported when it was flushed. */
    public synchronized void flushed(String site, Evidence evidence) {
        flushLines++;
        write(
                "flush",
                site,
                "FLUSH",
                evidence.uploadedBytes(),
                evidence.downloadedBytes(),
                evidence.synchronisations());
    }

    private long write(String action, String site, String decision, long up, long down, long synchronisations) {
        long sequence = written.getAndIncrement();
        lines.lazySet(
                (int) (sequence % CAPACITY), new Line(sequence, action, site, decision, up, down, synchronisations));
        return sequence;
    }

    /** Sums up the executions since this was last called. */
    public synchronized Evidence settle() {
        Evidence before = atLastFlush;
        atLastFlush = Evidence.of(written.get() - flushLines, uploaded.sum(), downloaded.sum(), synchronised.sum());
        return Evidence.of(
                atLastFlush.runs() - before.runs(),
                atLastFlush.uploadedBytes() - before.uploadedBytes(),
                atLastFlush.downloadedBytes() - before.downloadedBytes(),
                atLastFlush.synchronisations() - before.synchronisations());
    }

    /** Oldest first. */
    public List<LedgerEntry> entries() {
        List<LedgerEntry> entries = new ArrayList<>();
        for (int i = 0; i < CAPACITY; i++) {
            LedgerEntry line = lines.get(i);
            if (line != null) {
                entries.add(line);
            }
        }
        entries.sort(Comparator.comparingLong(LedgerEntry::sequence));
        return List.copyOf(entries);
    }

    public void countSuccess() {
        successes.increment();
    }

    public void countFallback() {
        fallbacks.increment();
    }

    public void countSkip() {
        skipped.increment();
    }

    public OffloadTotals totals() {
        return new Totals(successes.sum(), fallbacks.sum(), skipped.sum());
    }
}
