package dev.tensite.emulator;

import dev.tensite.emulator.interpreter.Kernel;
import dev.tensite.emulator.library.Call;
import dev.tensite.emulator.ptx.Entry;
import dev.tensite.emulator.ptx.PtxException;
import dev.tensite.emulator.ptx.Source;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Loading of PTX. */
final class ModuleCalls {
    private static final int ERROR_LOG_BUFFER = 5;
    private static final int ERROR_LOG_BUFFER_SIZE = 6;

    /** A module, with the handle of each of its kernels. */
    static final class LoadedModule {
        final Map<String, Long> functions = new HashMap<>();
        boolean unloaded;
    }

    record LoadedKernel(Kernel kernel, LoadedModule module) {}

    private ModuleCalls() {}

    static void load(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        List<Kernel> kernels;
        try {
            Source source = Source.parse(call.textAt(1));
            requireCompatible(driver.machine, source, call);
            kernels = source.entries().stream().map(ModuleCalls::decode).toList();
        } catch (PtxException e) {
            String log = "emulated assembler, " + e.getMessage();
            writeErrorLog(call, log);
            throw new Refusal(Result.INVALID_PTX, log);
        }
        var module = new LoadedModule();
        for (Kernel kernel : kernels) {
            module.functions.put(kernel.entry().name(), context.kernels.add(new LoadedKernel(kernel, module)));
        }
        driver.ledger.moduleLoads++;
        call.putLong(0, context.modules.add(module));
    }

    static void unload(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        LoadedModule module = context.modules.remove(call.longAt(0));
        module.unloaded = true;
        module.functions.values().forEach(context.kernels::remove);
    }

    static void function(Driver driver, Call call) {
        Long function =
                driver.current(call).modules.get(call.longAt(1)).functions.get(call.textAt(2));
        if (function == null) {
            throw new Refusal(Result.NOT_FOUND, "the module has no kernel " + call.textAt(2));
        }
        call.putLong(0, function);
    }

    /** Fills the buffer that the options of {@code cuModuleLoadDataEx} name, and sets its size to what was used. */
    static void writeErrorLog(Call call, String log) {
        int count = call.function().equals("cuModuleLoadDataEx") ? call.intAt(2) : 0;
        if (count == 0) {
            return;
        }
        List<Integer> options = call.memoryAt(3, (long) Integer.BYTES * count)
                .elements(ValueLayout.JAVA_INT)
                .map(option -> option.get(ValueLayout.JAVA_INT, 0))
                .toList();
        MemorySegment values = call.memoryAt(4, (long) Long.BYTES * count);
        int buffer = options.indexOf(ERROR_LOG_BUFFER);
        int size = options.indexOf(ERROR_LOG_BUFFER_SIZE);
        int capacity = size < 0 ? 0 : (int) values.getAtIndex(ValueLayout.JAVA_LONG, size);
        if (buffer >= 0 && capacity > 0) {
            MemorySegment text = Call.memory(values.getAtIndex(ValueLayout.JAVA_LONG, buffer), capacity);
            values.setAtIndex(ValueLayout.JAVA_LONG, size, Call.putText(text, log));
        }
    }

    private static Kernel decode(Entry entry) {
        var kernel = new Kernel(entry);
        if (kernel.sharedBytes() > LaunchCalls.MAX_SHARED_BYTES) {
            throw new PtxException(
                    1, entry.name() + " uses too much shared memory: " + kernel.sharedBytes() + " bytes");
        }
        return kernel;
    }

    private static void requireCompatible(Machine machine, Source source, Call call) {
        // CUDA 11.x reads PTX up to 7.x, and 12.x up to about 8.x.
        int newestVersion = (machine.driverVersion() / 1000 - 4) * 10 + machine.driverVersion() % 1000 / 10;
        if (source.version() > newestVersion) {
            writeErrorLog(call, "emulated assembler; error: unsupported .version");
            throw new Refusal(Result.UNSUPPORTED_PTX_VERSION);
        }
        if (source.target() > machine.major() * 10 + machine.minor()) {
            writeErrorLog(call, "emulated assembler; error: .target is newer than the device");
            throw new Refusal(Result.INVALID_PTX);
        }
    }
}
