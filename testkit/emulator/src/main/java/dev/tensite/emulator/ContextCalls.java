package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/** Primary contexts, and which of them is current on a thread. */
final class ContextCalls {
    private ContextCalls() {}

    static void retain(Driver driver, Call call) {
        Context context = driver.device(call.intAt(1));
        context.requireHealthy();
        call.putLong(0, context.handle);
        context.references++;
    }

    static void release(Driver driver, Call call) {
        Context context = driver.device(call.intAt(0));
        Refusal.unless(context.references > 0, Result.INVALID_CONTEXT, "the context is not retained");
        if (--context.references == 0) {
            context.reset();
        }
    }

    static void push(Driver driver, Call call) {
        Context context = find(driver, call.longAt(0));
        driver.stacks.computeIfAbsent(call.thread(), _ -> new ArrayDeque<>()).addLast(context);
    }

    static void pop(Driver driver, Call call) {
        long handle = popIfAny(driver, call);
        Refusal.unless(handle != 0, Result.INVALID_CONTEXT, "no context is current on this thread");
        if (call.longAt(0) != 0) {
            call.putLong(0, handle);
        }
    }

    static void setCurrent(Driver driver, Call call) {
        popIfAny(driver, call);
        if (call.longAt(0) != 0) {
            push(driver, call);
        }
    }

    static void getCurrent(Driver driver, Call call) {
        Deque<Context> stack = driver.stacks.get(call.thread());
        call.putLong(0, stack == null ? 0 : stack.getLast().handle);
    }

    /** Waits for every stream, and so ruins every capture in the context, whatever its mode and thread. */
    static void synchronise(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        Stream<WorkQueue> streams = Stream.concat(context.streams.all().stream(), Stream.of(context.legacyStream));
        driver.synchronise(context, streams.map(WorkQueue::end).toList());
    }

    private static long popIfAny(Driver driver, Call call) {
        Deque<Context> stack = driver.stacks.get(call.thread());
        if (stack == null) {
            return 0;
        }
        if (stack.size() == 1) {
            driver.stacks.remove(call.thread());
        }
        return stack.removeLast().handle;
    }

    private static Context find(Driver driver, long handle) {
        return driver.contexts.stream()
                .filter(context -> context.handle == handle && context.references > 0)
                .findFirst()
                .orElseThrow(() -> new Refusal(Result.INVALID_CONTEXT, "this is no retained context"));
    }
}
