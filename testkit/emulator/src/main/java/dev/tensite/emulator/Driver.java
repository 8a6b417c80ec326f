package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** The driver's state, the table of its functions, and the checks that they share. One call runs at a time. */
final class Driver {
    private static final Map<String, BiConsumer<Driver, Call>> FUNCTIONS = Map.ofEntries(
            Map.entry("cuInit", DeviceCalls::initialise),
            Map.entry("cuDriverGetVersion", DeviceCalls::version),
            Map.entry("cuGetErrorName", DeviceCalls::errorName),
            Map.entry("cuGetErrorString", DeviceCalls::errorName),
            Map.entry("cuDeviceGetCount", DeviceCalls::count),
            Map.entry("cuDeviceGet", DeviceCalls::get),
            Map.entry("cuDeviceGetName", DeviceCalls::name),
            Map.entry("cuDeviceGetAttribute", DeviceCalls::attribute),
            Map.entry("cuDeviceTotalMem", DeviceCalls::totalMemory),
            Map.entry("cuDevicePrimaryCtxRetain", ContextCalls::retain),
            Map.entry("cuDevicePrimaryCtxRelease", ContextCalls::release),
            Map.entry("cuCtxPushCurrent", ContextCalls::push),
            Map.entry("cuCtxPopCurrent", ContextCalls::pop),
            Map.entry("cuCtxSetCurrent", ContextCalls::setCurrent),
            Map.entry("cuCtxGetCurrent", ContextCalls::getCurrent),
            Map.entry("cuCtxSynchronize", ContextCalls::synchronise),
            Map.entry("cuMemGetInfo", MemoryCalls::info),
            Map.entry("cuMemAlloc", MemoryCalls::allocate),
            Map.entry("cuMemFree", MemoryCalls::free),
            Map.entry("cuMemAllocHost", MemoryCalls::allocatePinned),
            Map.entry("cuMemHostAlloc", MemoryCalls::allocatePinned),
            Map.entry("cuMemFreeHost", MemoryCalls::freePinned),
            Map.entry("cuMemcpyHtoD", CopyCalls::upload),
            Map.entry("cuMemcpyHtoDAsync", CopyCalls::uploadAsync),
            Map.entry("cuMemcpyDtoH", CopyCalls::download),
            Map.entry("cuMemcpyDtoHAsync", CopyCalls::downloadAsync),
            Map.entry("cuMemcpyDtoDAsync", CopyCalls::copyAsync),
            Map.entry("cuMemsetD8Async", (driver, call) -> CopyCalls.fillAsync(driver, call, Byte.BYTES)),
            Map.entry("cuMemsetD32Async", (driver, call) -> CopyCalls.fillAsync(driver, call, Integer.BYTES)),
            Map.entry("cuModuleLoadData", ModuleCalls::load),
            Map.entry("cuModuleLoadDataEx", ModuleCalls::load),
            Map.entry("cuModuleUnload", ModuleCalls::unload),
            Map.entry("cuModuleGetFunction", ModuleCalls::function),
            Map.entry("cuLaunchKernel", LaunchCalls::launch),
            Map.entry("cuStreamCreate", StreamCalls::create),
            Map.entry("cuStreamDestroy", StreamCalls::destroy),
            Map.entry("cuStreamQuery", StreamCalls::query),
            Map.entry("cuStreamSynchronize", StreamCalls::synchronise),
            Map.entry("cuStreamWaitEvent", EventCalls::await),
            Map.entry("cuEventCreate", EventCalls::create),
            Map.entry("cuEventDestroy", EventCalls::destroy),
            Map.entry("cuEventRecord", EventCalls::record),
            Map.entry("cuEventQuery", EventCalls::query),
            Map.entry("cuEventSynchronize", EventCalls::synchronise),
            Map.entry("cuEventElapsedTime", EventCalls::elapsed),
            Map.entry("cuStreamBeginCapture", GraphCalls::beginCapture),
            Map.entry("cuStreamEndCapture", GraphCalls::endCapture),
            Map.entry("cuGraphInstantiateWithFlags", GraphCalls::instantiate),
            Map.entry("cuGraphUpload", GraphCalls::upload),
            Map.entry("cuGraphLaunch", GraphCalls::launch),
            Map.entry("cuGraphDestroy", GraphCalls::destroy),
            Map.entry("cuGraphExecDestroy", GraphCalls::destroyExecutable));

    private static final Set<String> BEFORE_INITIALISATION =
            Set.of("cuInit", "cuDriverGetVersion", "cuGetErrorName", "cuGetErrorString");

    final Machine machine;
    final Faults faults;
    final Ledger ledger = new Ledger();
    final List<Context> contexts;

    /** Each thread's stack of current contexts, while it is not empty. */
    final Map<Integer, Deque<Context>> stacks = new HashMap<>();

    boolean initialised;
    private boolean shutDown;

    Driver(Machine machine, Faults faults) {
        this.machine = machine;
        this.faults = faults;
        // Starting from the clock keeps the handles of an earlier emulator invalid in this one.
        var numbers = new AtomicLong(System.nanoTime());
        contexts = IntStream.range(0, machine.devices())
                .mapToObj(device -> new Context(device, ledger, numbers::incrementAndGet))
                .toList();
    }

    static boolean implementsFunction(String function) {
        return FUNCTIONS.containsKey(function);
    }

    Result handle(Call call) {
        try {
            dispatch(call);
            return Result.SUCCESS;
        } catch (Refusal refusal) {
            if (refusal.getMessage() != null) {
                ledger.violation(call.function() + ": " + refusal.getMessage());
            }
            return refusal.result();
        } catch (IllegalArgumentException e) {
            ledger.violation(call.function() + ": " + e.getMessage());
            return Result.INVALID_VALUE;
        } catch (RuntimeException | Error e) {
            // Nothing may be thrown into native code.
            ledger.violation(call.function() + ": the emulator itself failed: " + e);
            return Result.UNKNOWN;
        }
    }

    /** The calling thread's context, which must be alive and free of sticky errors. */
    Context current(Call call) {
        Deque<Context> stack = stacks.get(call.thread());
        if (stack == null) {
            throw new Refusal(Result.INVALID_CONTEXT, "no context is current on this thread");
        }
        Context context = stack.getLast();
        Refusal.unless(context.references > 0, Result.CONTEXT_IS_DESTROYED, "the current context was released");
        context.requireHealthy();
        return context;
    }

    /** As {@link #current}, for a call that a capture cannot record and so may forbid. */
    Context currentOutsideCapture(Call call) {
        Context current = current(call);
        for (Context context : contexts) {
            for (WorkQueue stream : context.streams.all()) {
                if (stream.capture != null && stream.capture.restricts(call.thread())) {
                    throw stream.capture.invalidate(Result.STREAM_CAPTURE_UNSUPPORTED, "not allowed during a capture");
                }
            }
        }
        return current;
    }

    Context device(int ordinal) {
        if (ordinal < 0 || ordinal >= contexts.size()) {
            throw new Refusal(Result.INVALID_DEVICE, "there is no device " + ordinal);
        }
        return contexts.get(ordinal);
    }

    /** Blocks the caller until work is done, and reports its failure. */
    void synchronise(Context context, List<WorkQueue.Mark> marks) {
        ledger.synchronisations++;
        if (!marks.stream().allMatch(WorkQueue.Mark::isReached)) {
            faults.awaitRecovery();
        }
        marks.forEach(WorkQueue.Mark::reach);
        context.requireHealthy();
    }

    /** Answers "not ready" once for pending work, and does the work when asked again. */
    void query(Context context, WorkQueue.Mark mark) {
        if (!mark.isReached()) {
            if (mark.isFirstQuery() || faults.isHung()) {
                throw new Refusal(Result.NOT_READY);
            }
            synchronise(context, List.of(mark));
        }
    }

    Resources resources() {
        return new Resources(
                contexts.stream().mapToLong(Context::deviceBytes).sum(),
                contexts.stream()
                        .flatMap(context -> context.pinned.values().stream())
                        .mapToLong(block -> block.memory().byteSize())
                        .sum(),
                count(context -> context.modules.all().size()),
                count(context ->
                        context.graphs.all().size() + context.executables.all().size()),
                count(context -> context.streams.all().size()),
                count(context -> context.events.all().size()),
                count(context -> context.references));
    }

    void shutDown() {
        shutDown = true;
        for (Context context : contexts) {
            context.ruin(Result.DEINITIALIZED);
            // A site that is still open may touch its pinned memory, so that is left to it.
            context.pinned.clear();
            context.reset();
        }
        faults.clear();
    }

    private int count(ToIntFunction<Context> objects) {
        return contexts.stream().mapToInt(objects).sum();
    }

    private void dispatch(Call call) {
        if (shutDown) {
            throw new Refusal(Result.DEINITIALIZED);
        }
        ledger.calls.merge(call.function(), 1L, Long::sum);
        BiConsumer<Driver, Call> function = FUNCTIONS.get(call.function());
        if (function == null) {
            throw new Refusal(Result.NOT_SUPPORTED, "not implemented by the emulator");
        }
        Refusal.unless(
                initialised || BEFORE_INITIALISATION.contains(call.function()),
                Result.NOT_INITIALIZED,
                "cuInit has not succeeded");
        Result injected = faults.takeFor(call.function());
        if (injected != null) {
            inject(call, injected);
            throw new Refusal(injected);
        }
        function.accept(this, call);
    }

    /** Does what a real failure of the call would do besides returning its code. */
    private void inject(Call call, Result result) {
        if (call.function().equals("cuModuleLoadDataEx")) {
            ModuleCalls.writeErrorLog(call, "emulated assembler, line 1; error: injected failure");
        } else if (call.function().equals("cuStreamEndCapture")) {
            current(call).stream(call.longAt(0)).capture = null;
            call.putLong(1, 0);
        }
        if (result.isSticky()) {
            Deque<Context> stack = stacks.get(call.thread());
            (stack == null ? contexts : List.of(stack.getLast())).forEach(context -> context.ruin(result));
        }
    }
}
