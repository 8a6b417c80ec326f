package dev.tensite.emulator.memory;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds data races in one state space during one kernel. Two accesses to the same bytes race when one of them writes
 * and they come from different blocks, or from different threads of a block with no barrier between them. The verdict
 * does not depend on the order in which the interpreter happens to run threads.
 */
public final class RaceWatch {
    /** A stamp is an epoch, which is a stretch of one block between barriers, with a thread in its low bits. */
    private static final int THREAD_BITS = 11;

    private static final int SEVERAL_THREADS = (1 << THREAD_BITS) - 1;

    private final int granuleBits;
    private final List<Page> touched = new ArrayList<>();
    private long epoch;
    private long firstEpochOfBlock;

    /** The stamps of the last write and the latest reads of each granule of a page; zero for none. */
    static final class History {
        private final long[] writers;
        private final long[] readers;

        private History(int granules) {
            writers = new long[granules];
            readers = new long[granules];
        }
    }

    /** @param granule the narrowest access of the kernel, in bytes */
    public RaceWatch(int granule) {
        granuleBits = Integer.numberOfTrailingZeros(granule);
    }

    public void startBlock() {
        passBarrier();
        firstEpochOfBlock = epoch;
    }

    public void passBarrier() {
        epoch += 1 << THREAD_BITS;
    }

    /** Drops the history, since the end of a kernel orders all that it did before all that follows. */
    public void forget() {
        touched.forEach(page -> page.history = null);
        touched.clear();
    }

    /**
     * The reads of some threads, each at its place in a page.
     *
     * @param cached whether they go through the non-coherent cache, which sees no write of the same kernel
     */
    public void read(Region region, Page page, int[] places, int from, int to, int size, boolean cached) {
        if (!region.writtenByKernels) {
            return;
        }
        History history = history(page);
        long[] readers = history.readers;
        int granules = size >>> granuleBits;
        // Most reads of a tile are of what other threads have just read, and such a granule has passed its check.
        long settled = cached ? -1 : epoch | SEVERAL_THREADS;
        for (int thread = from; thread < to; thread++) {
            int first = places[thread] >>> granuleBits;
            if (granules == 4 && areAllFour(readers, first, settled)) {
                continue;
            }
            for (int i = first; i < first + granules; i++) {
                if (readers[i] != settled) {
                    read(history, i, thread, cached);
                }
            }
        }
    }

    private static boolean areAllFour(long[] stamps, int at, long stamp) {
        return stamps[at + 3] == stamp && stamps[at + 2] == stamp && stamps[at + 1] == stamp && stamps[at] == stamp;
    }

    private void read(History history, int granule, int thread, boolean cached) {
        long mine = epoch | thread;
        long writer = history.writers[granule];
        if (conflicts(writer, mine)) {
            throw race(thread, "reads what", writer, "wrote");
        }
        if (cached && writer != 0) {
            throw DeviceFault.undefined("a non-coherent load reads what this kernel wrote")
                    .at("thread " + thread);
        }
        long reader = history.readers[granule];
        if (reader >= epoch) {
            history.readers[granule] = reader == mine ? mine : epoch | SEVERAL_THREADS;
        } else if (reader == 0 || reader >= firstEpochOfBlock) {
            history.readers[granule] = mine;
        }
    }

    /**
     * The write of one thread.
     *
     * @param changes false if the bytes already have the value, in which case it may meet another write
     */
    public void write(Region region, Page page, int at, int size, int thread, boolean changes) {
        region.writtenByKernels = true;
        History history = history(page);
        long mine = epoch | thread;
        for (int i = at >>> granuleBits, end = (at + size) >>> granuleBits; i < end; i++) {
            if (conflicts(history.readers[i], mine)) {
                throw race(thread, "overwrites what", history.readers[i], "read");
            }
            if (!conflicts(history.writers[i], mine)) {
                history.writers[i] = mine;
            } else if (changes) {
                throw race(thread, "overwrites what", history.writers[i], "wrote");
            }
        }
    }

    private boolean conflicts(long stamp, long mine) {
        return stamp >= epoch ? stamp != mine : stamp != 0 && stamp < firstEpochOfBlock;
    }

    private DeviceFault race(int thread, String action, long stamp, String earlier) {
        long otherThread = stamp & SEVERAL_THREADS;
        String other = otherThread == SEVERAL_THREADS ? "other threads" : "thread " + otherThread;
        String conflict = stamp < firstEpochOfBlock
                ? "another block " + earlier
                : other + " " + earlier + ", with no barrier between";
        return DeviceFault.undefined("data race: " + action + " " + conflict).at("thread " + thread);
    }

    private History history(Page page) {
        History history = page.history;
        if (history == null) {
            history = new History(page.bytes.length >>> granuleBits);
            page.history = history;
            touched.add(page);
        }
        return history;
    }
}
