package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Capture and replay. A graph holds the addresses and kernels of its capture, and does not keep them alive. */
final class GraphCalls {
    /** An executable graph, and the end of its last launch, behind which the next is ordered. */
    static final class Executable {
        private final List<Runnable> work;
        private WorkQueue.@Nullable Mark lastLaunch;

        private Executable(List<Runnable> work) {
            this.work = work;
        }
    }

    private GraphCalls() {}

    static void beginCapture(Driver driver, Call call) {
        Context context = driver.current(call);
        WorkQueue stream = context.stream(call.longAt(0));
        Capture.Mode[] modes = Capture.Mode.values();
        Refusal.unless(call.unsignedAt(1) < modes.length, Result.INVALID_VALUE, "unknown mode");
        Refusal.unless(
                !stream.equals(context.legacyStream),
                Result.STREAM_CAPTURE_UNSUPPORTED,
                "the legacy stream cannot capture");
        Refusal.unless(stream.capture == null, Result.ILLEGAL_STATE, "the stream is already capturing");
        stream.capture = new Capture(modes[call.intAt(1)], call.thread());
    }

    static void endCapture(Driver driver, Call call) {
        Context context = driver.current(call);
        WorkQueue stream = context.stream(call.longAt(0));
        Capture capture = stream.capture;
        if (capture == null) {
            throw new Refusal(Result.ILLEGAL_STATE, "the stream is not capturing");
        }
        call.putLong(1, 0);
        capture.requireOwner(call.thread());
        stream.capture = null;
        call.putLong(1, context.graphs.add(capture.finish()));
        driver.ledger.captures++;
    }

    static void instantiate(Driver driver, Call call) {
        Context context = driver.current(call);
        Refusal.unless(call.longAt(2) == 0, Result.NOT_SUPPORTED, "flags are not implemented by the emulator");
        call.putLong(0, context.executables.add(new Executable(context.graphs.get(call.longAt(1)))));
    }

    static void upload(Driver driver, Call call) {
        submit(driver, call, false);
    }

    static void launch(Driver driver, Call call) {
        submit(driver, call, true);
        driver.ledger.graphLaunches++;
    }

    static void destroy(Driver driver, Call call) {
        driver.current(call).graphs.remove(call.longAt(0));
    }

    static void destroyExecutable(Driver driver, Call call) {
        driver.current(call).executables.remove(call.longAt(0));
    }

    private static void submit(Driver driver, Call call, boolean run) {
        Context context = driver.current(call);
        Executable graph = context.executables.get(call.longAt(0));
        WorkQueue stream = context.stream(call.longAt(1));
        if (stream.capture != null) {
            throw stream.capture.invalidate(Result.STREAM_CAPTURE_UNSUPPORTED, "the stream is capturing");
        }
        WorkQueue.Mark previous = graph.lastLaunch;
        stream.submit(() -> {
            if (previous != null) {
                previous.reach();
            }
            if (run) {
                graph.work.forEach(context::execute);
            }
        });
        graph.lastLaunch = stream.mark();
    }
}
