package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import java.util.List;

/** Streams, and waiting for them. */
final class StreamCalls {
    private static final int NON_BLOCKING = 1;

    private StreamCalls() {}

    static void create(Driver driver, Call call) {
        Context context = driver.current(call);
        int flags = call.intAt(1);
        Refusal.unless(flags == 0 || flags == NON_BLOCKING, Result.INVALID_VALUE, "unknown flags");
        call.putLong(0, context.streams.add(new WorkQueue(context, flags == 0)));
    }

    /** The work of a destroyed stream still runs. Nothing can wait for it later, so it runs now. */
    static void destroy(Driver driver, Call call) {
        WorkQueue stream = driver.current(call).streams.remove(call.longAt(0));
        if (!driver.faults.isHung()) {
            stream.mark().reach();
        }
    }

    static void query(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        driver.query(context, context.stream(call.longAt(0)).end());
    }

    static void synchronise(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        driver.synchronise(context, List.of(context.stream(call.longAt(0)).end()));
    }
}
