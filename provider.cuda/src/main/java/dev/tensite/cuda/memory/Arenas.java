package dev.tensite.cuda.memory;

import dev.tensite.cuda.driver.DeviceBlock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The pool of blocks that calls compute in. A call has one to itself. A block never moves or grows, because graphs hold
 * addresses in it; a call that fits none gets a new one.
 */
public final class Arenas {
    private static final long SMALLEST = 1 << 20;
    private static final long LARGEST_STEP = 1 << 28;

    /** What else refers to a block. */
    public interface Dependants {
        boolean existFor(DeviceBlock arena);

        /** The block is about to be freed. */
        void dropFor(DeviceBlock arena);
    }

    private final DeviceMemory memory;
    private final Dependants dependants;

    /** Smallest first and, of equal ones, the latest used. */
    private final List<DeviceBlock> idle = new ArrayList<>();

    public Arenas(DeviceMemory memory, Dependants dependants) {
        this.memory = memory;
        this.dependants = dependants;
    }

    /**
     * Takes a block of at least so many bytes.
     *
     * @param preferred marks the blocks that would serve this call best
     * @param frugal whether memory is short, so that a new block should have no room to spare
     */
    public DeviceBlock take(long bytes, Predicate<DeviceBlock> preferred, boolean frugal) {
        Optional<DeviceBlock> reused = takeIdle(bytes, preferred);
        if (reused.isPresent()) {
            return reused.get();
        }
        // The new block can do the work of the smaller ones.
        freeIdle(arena -> arena.bytes() < bytes && (frugal || !dependants.existFor(arena)));
        return memory.allocate(frugal ? bytes : roomy(bytes));
    }

    private synchronized Optional<DeviceBlock> takeIdle(long bytes, Predicate<DeviceBlock> preferred) {
        List<DeviceBlock> fitting =
                idle.stream().filter(arena -> arena.bytes() >= bytes).toList();
        Optional<DeviceBlock> chosen = fitting.stream()
                .filter(preferred)
                .findFirst()
                .or(() -> fitting.stream().findFirst());
        chosen.ifPresent(idle::remove);
        return chosen;
    }

    /** Rounds up, so that inputs that grow a little at a time cause few allocations. */
    private static long roomy(long bytes) {
        long power = Math.max(SMALLEST, Long.highestOneBit(bytes - 1) << 1);
        return Math.min(power, Math.ceilDiv(bytes, LARGEST_STEP) * LARGEST_STEP);
    }

    /** No work that uses the block may be pending. */
    public synchronized void giveBack(DeviceBlock arena) {
        idle.addFirst(arena);
        idle.sort(Comparator.comparingLong(DeviceBlock::bytes));
    }

    /** Frees some of the blocks that no call has, and returns how many bytes that was. */
    public long freeIdle(Predicate<DeviceBlock> unwanted) {
        List<DeviceBlock> leaving;
        synchronized (this) {
            leaving = idle.stream().filter(unwanted).toList();
            idle.removeAll(leaving);
        }
        for (DeviceBlock arena : leaving) {
            dependants.dropFor(arena);
            memory.free(arena);
        }
        return leaving.stream().mapToLong(DeviceBlock::bytes).sum();
    }
}
