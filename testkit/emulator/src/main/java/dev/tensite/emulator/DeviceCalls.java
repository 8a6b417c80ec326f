package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Initialisation, error names and the description of devices. */
final class DeviceCalls {

    /** The driver's strings live as long as the process. */
    private static final Map<Result, MemorySegment> ERROR_NAMES = Stream.of(Result.values())
            .collect(Collectors.toUnmodifiableMap(
                    result -> result, result -> Arena.global().allocateFrom(result.toString())));

    private DeviceCalls() {}

    static void initialise(Driver driver, Call call) {
        Refusal.unless(call.intAt(0) == 0, Result.INVALID_VALUE, "the flags must be 0");
        if (driver.contexts.isEmpty()) {
            throw new Refusal(Result.NO_DEVICE);
        }
        driver.initialised = true;
    }

    static void version(Driver driver, Call call) {
        call.putInt(0, driver.machine.driverVersion());
    }

    static void errorName(Driver driver, Call call) {
        Optional<MemorySegment> name = Result.of(call.intAt(0)).map(ERROR_NAMES::get);
        call.putLong(1, name.orElse(MemorySegment.NULL).address());
        if (name.isEmpty()) {
            throw new Refusal(Result.INVALID_VALUE);
        }
    }

    static void count(Driver driver, Call call) {
        call.putInt(0, driver.contexts.size());
    }

    static void get(Driver driver, Call call) {
        call.putInt(0, driver.device(call.intAt(1)).device);
    }

    static void name(Driver driver, Call call) {
        driver.device(call.intAt(2));
        Refusal.unless(call.intAt(1) > 0, Result.INVALID_VALUE, "the buffer is empty");
        Call.putText(call.memoryAt(0, call.intAt(1)), "Tensite emulator");
    }

    static void totalMemory(Driver driver, Call call) {
        driver.device(call.intAt(1));
        call.putLong(0, driver.machine.memory());
    }

    /** The numbers are those of {@code CUdevice_attribute}. */
    static void attribute(Driver driver, Call call) {
        driver.device(call.intAt(2));
        long value = switch (call.intAt(1)) {
            case 1 -> LaunchCalls.MAX_THREADS;
            case 2 -> LaunchCalls.MAX_BLOCK.x();
            case 3 -> LaunchCalls.MAX_BLOCK.y();
            case 4 -> LaunchCalls.MAX_BLOCK.z();
            case 5 -> LaunchCalls.MAX_GRID.x();
            case 6 -> LaunchCalls.MAX_GRID.y();
            case 7 -> LaunchCalls.MAX_GRID.z();
            case 8 -> LaunchCalls.MAX_SHARED_BYTES;
            case 10 -> 32; // WARP_SIZE
            case 16 -> driver.machine.multiprocessors();
            case 75 -> driver.machine.major();
            case 76 -> driver.machine.minor();
            default ->
                throw new Refusal(
                        Result.NOT_SUPPORTED, "attribute " + call.intAt(1) + " is not implemented by the emulator");
        };
        call.putInt(0, (int) value);
    }
}
