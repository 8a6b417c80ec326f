package dev.tensite.emulator;

import dev.tensite.emulator.memory.AddressSpace;
import dev.tensite.emulator.memory.DeviceFault;
import dev.tensite.emulator.memory.Region;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A device's primary context, and all that lives in it. */
final class Context {
    final int device;
    final long handle;
    final AddressSpace memory;
    final Map<Long, Region> allocations = new HashMap<>();
    final NavigableMap<Long, MemoryCalls.Pinned> pinned = new TreeMap<>();
    final Handles<ModuleCalls.LoadedModule> modules;
    final Handles<ModuleCalls.LoadedKernel> kernels;
    final Handles<WorkQueue> streams;
    final Handles<EventCalls.Event> events;
    final Handles<List<Runnable>> graphs;
    final Handles<GraphCalls.Executable> executables;
    final WorkQueue legacyStream = new WorkQueue(this, true);
    int references;

    private final Ledger ledger;

    /** Outlives even a reset of the context: cuda.h says that the process must end. */
    private @Nullable Result stickyError;

    Context(int device, Ledger ledger, LongSupplier numbers) {
        this.device = device;
        this.ledger = ledger;
        handle = numbers.getAsLong();
        memory = AddressSpace.global(device);
        modules = new Handles<>("module", numbers);
        kernels = new Handles<>("function", numbers);
        streams = new Handles<>("stream", numbers);
        events = new Handles<>("event", numbers);
        graphs = new Handles<>("graph", numbers);
        executables = new Handles<>("executable graph", numbers);
    }

    /** Zero is the default stream and one is {@code CU_STREAM_LEGACY}. */
    WorkQueue stream(long stream) {
        return stream == 0 || stream == 1 ? legacyStream : streams.get(stream);
    }

    long deviceBytes() {
        return allocations.values().stream().mapToLong(Region::size).sum();
    }

    void requireHealthy() {
        if (stickyError != null) {
            throw new Refusal(stickyError);
        }
    }

    void ruin(Result error) {
        if (stickyError == null) {
            stickyError = error;
        }
    }

    /** Does a piece of queued work, unless an earlier one has ruined the context. */
    void execute(Runnable work) {
        if (stickyError != null) {
            return;
        }
        try {
            work.run();
        } catch (DeviceFault fault) {
            ledger.violation(Objects.requireNonNull(fault.getMessage()));
            ruin(
                    switch (fault.kind()) {
                        case ILLEGAL_ADDRESS -> Result.ILLEGAL_ADDRESS;
                        case MISALIGNED_ADDRESS -> Result.MISALIGNED_ADDRESS;
                        case TIMEOUT -> Result.LAUNCH_TIMEOUT;
                        case UNDEFINED -> Result.LAUNCH_FAILED;
                    });
        }
    }

    /** Destroys everything, as the release of the last reference does. */
    void reset() {
        legacyStream.discard();
        streams.all().forEach(WorkQueue::discard);
        allocations.values().forEach(memory::remove);
        allocations.clear();
        pinned.values().forEach(block -> block.arena().close());
        pinned.clear();
        Stream.of(modules, kernels, streams, events, graphs, executables)
                .forEach(handles -> handles.all().clear());
    }
}
