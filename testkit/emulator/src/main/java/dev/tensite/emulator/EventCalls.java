package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events. The time between two is what the host took to interpret the work between them. */
final class EventCalls {
    private static final int DISABLE_TIMING = 2;

    static final class Event {
        private final boolean timed;
        private WorkQueue.@Nullable Mark mark;
        private long nanos;

        private Event(boolean timed) {
            this.timed = timed;
        }
    }

    private EventCalls() {}

    static void create(Driver driver, Call call) {
        call.putLong(0, driver.current(call).events.add(new Event((call.intAt(1) & DISABLE_TIMING) == 0)));
    }

    static void destroy(Driver driver, Call call) {
        driver.current(call).events.remove(call.longAt(0));
    }

    static void record(Driver driver, Call call) {
        Context context = driver.current(call);
        Event event = context.events.get(call.longAt(0));
        WorkQueue stream = eager(context.stream(call.longAt(1)));
        stream.submit(() -> event.nanos = System.nanoTime());
        event.mark = stream.mark();
    }

    static void await(Driver driver, Call call) {
        Context context = driver.current(call);
        WorkQueue stream = eager(context.stream(call.longAt(0)));
        WorkQueue.Mark mark = context.events.get(call.longAt(1)).mark;
        if (mark != null) {
            stream.submit(mark::reach);
        }
    }

    static void query(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        WorkQueue.Mark mark = context.events.get(call.longAt(0)).mark;
        if (mark != null) {
            driver.query(context, mark);
        }
    }

    static void synchronise(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        WorkQueue.Mark mark = context.events.get(call.longAt(0)).mark;
        driver.synchronise(context, mark == null ? List.of() : List.of(mark));
    }

    static void elapsed(Driver driver, Call call) {
        Context context = driver.current(call);
        long start = time(context.events.get(call.longAt(1)));
        long end = time(context.events.get(call.longAt(2)));
        call.putInt(0, Float.floatToRawIntBits((end - start) / 1e6f));
    }

    private static long time(Event event) {
        if (!event.timed || event.mark == null) {
            throw new Refusal(Result.INVALID_HANDLE, "the event was never recorded, or has timing disabled");
        }
        if (!event.mark.isReached()) {
            throw new Refusal(Result.NOT_READY);
        }
        return event.nanos;
    }

    private static WorkQueue eager(WorkQueue stream) {
        if (stream.capture != null) {
            throw stream.capture.invalidate(
                    Result.NOT_SUPPORTED, "events in captures are not implemented by the emulator");
        }
        return stream;
    }
}
