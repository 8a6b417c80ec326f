package dev.tensite.emulator;

import dev.tensite.emulator.interpreter.Extent;
import dev.tensite.emulator.interpreter.Kernel;
import dev.tensite.emulator.interpreter.Launch;
import dev.tensite.emulator.library.Call;
import dev.tensite.emulator.memory.DeviceFault;
import dev.tensite.emulator.ptx.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Kernel launches, and their limits, which are the same from compute capability 7.0 on. */
final class LaunchCalls {
    static final int MAX_THREADS = 1024;
    static final int MAX_SHARED_BYTES = 48 << 10;
    static final Extent MAX_BLOCK = new Extent(1024, 1024, 64);
    static final Extent MAX_GRID = new Extent(Integer.MAX_VALUE, 65535, 65535);

    private static final int MAX_PARAMETER_BYTES = 4096;

    private LaunchCalls() {}

    static void launch(Driver driver, Call call) {
        Context context = driver.current(call);
        ModuleCalls.LoadedKernel function = context.kernels.get(call.longAt(0));
        WorkQueue stream = context.stream(call.longAt(8));
        Kernel kernel = function.kernel();
        Extent grid = extent(call, 1, "grid", MAX_GRID);
        Extent block = extent(call, 4, "block", MAX_BLOCK);
        int maxThreads = Math.min(MAX_THREADS, kernel.entry().maxThreads());
        Refusal.unless(
                block.count() <= maxThreads,
                Result.INVALID_VALUE,
                "a block of " + block + " has more than " + maxThreads + " threads");
        Refusal.unless(
                kernel.sharedBytes() + call.unsignedAt(7) <= MAX_SHARED_BYTES,
                Result.INVALID_VALUE,
                "too much shared memory");
        Refusal.unless(
                call.longAt(10) == 0, Result.NOT_SUPPORTED, "the extra argument is not implemented by the emulator");
        List<Long> arguments = arguments(call, kernel);
        stream.submit(() -> {
            Result injected = driver.faults.takeForKernel();
            if (injected != null) {
                context.ruin(injected);
                return;
            }
            if (function.module().unloaded) {
                throw DeviceFault.undefined(
                        "kernel " + kernel.entry().name() + " is to run, but its module was unloaded");
            }
            driver.ledger.kernels++;
            kernel.run(new Launch(
                    grid,
                    block,
                    arguments,
                    context.memory,
                    driver.machine.instructionLimit(),
                    driver.faults.corrupts()));
        });
        if (stream.capture == null) {
            driver.ledger.launches++;
        }
    }

    private static Extent extent(Call call, int first, String name, Extent limit) {
        var extent = new Extent(call.unsignedAt(first), call.unsignedAt(first + 1), call.unsignedAt(first + 2));
        boolean fits = extent.x() <= limit.x() && extent.y() <= limit.y() && extent.z() <= limit.z();
        Refusal.unless(
                fits && extent.count() > 0,
                Result.INVALID_VALUE,
                "a " + name + " of " + extent + " is empty or exceeds " + limit);
        return extent;
    }

    /** The values are copied at the launch, so a graph keeps those of its capture. */
    private static List<Long> arguments(Call call, Kernel kernel) {
        List<Long> arguments = new ArrayList<>();
        int bytes = 0;
        for (Type type : kernel.entry().parameters().values()) {
            int index = arguments.size();
            long pointer =
                    call.memoryAt(9, (index + 1L) * Long.BYTES).getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
            var value = new long[1];
            MemorySegment.ofArray(value).copyFrom(Call.memory(pointer, type.bytes()));
            arguments.add(value[0]);
            bytes = (Math.ceilDiv(bytes, type.bytes()) + 1) * type.bytes();
        }
        Refusal.unless(bytes <= MAX_PARAMETER_BYTES, Result.INVALID_VALUE, "the parameters take " + bytes + " bytes");
        return arguments;
    }
}
