package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import dev.tensite.emulator.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Allocation. Freeing does not wait for queued work, since cuda.h says only that it may. */
final class MemoryCalls {
    private static final int DEVICE_ALIGNMENT = 256;
    private static final int HOST_ALIGNMENT = 4096;

    /** Page-locked host memory, and the arena that frees it. */
    record Pinned(MemorySegment memory, Arena arena) {}

    private MemoryCalls() {}

    static void info(Driver driver, Call call) {
        call.putLong(0, driver.machine.memory() - driver.current(call).deviceBytes());
        call.putLong(1, driver.machine.memory());
    }

    static void allocate(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        long bytes = call.longAt(1);
        Refusal.unless(bytes > 0, Result.INVALID_VALUE, "the size is " + bytes);
        if (bytes > driver.machine.memory() - context.deviceBytes()) {
            throw new Refusal(Result.OUT_OF_MEMORY);
        }
        Region region = context.memory.add("allocation " + ++driver.ledger.allocations, bytes, DEVICE_ALIGNMENT);
        context.allocations.put(region.base(), region);
        call.putLong(0, region.base());
    }

    static void free(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        Region region = context.allocations.remove(call.longAt(0));
        if (region == null) {
            throw new Refusal(Result.INVALID_VALUE, "this is not the start of a live allocation");
        }
        context.memory.remove(region);
    }

    @SuppressWarnings("MustBeClosedChecker") // cuMemFreeHost or the end of the context closes it.
    static void allocatePinned(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        long bytes = call.longAt(1);
        Refusal.unless(bytes > 0, Result.INVALID_VALUE, "the size is " + bytes);
        Arena arena = Arena.ofShared();
        MemorySegment memory = arena.allocate(bytes, HOST_ALIGNMENT);
        driver.ledger.allocations++;
        context.pinned.put(memory.address(), new Pinned(memory, arena));
        call.putLong(0, memory.address());
    }

    static void freePinned(Driver driver, Call call) {
        Pinned block = driver.currentOutsideCapture(call).pinned.remove(call.longAt(0));
        if (block == null) {
            throw new Refusal(Result.INVALID_VALUE, "this is not the start of live pinned memory");
        }
        block.arena().close();
    }
}
