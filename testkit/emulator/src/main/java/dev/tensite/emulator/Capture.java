package dev.tensite.emulator;

import java.util.ArrayList;
import java.util.List;

/** A capture in progress. */
final class Capture {
    /** In the order of {@code CUstreamCaptureMode}. */
    enum Mode {
        GLOBAL,
        THREAD_LOCAL,
        RELAXED
    }

    private final Mode mode;
    private final int thread;
    private final List<Runnable> work = new ArrayList<>();
    private boolean invalidated;

    Capture(Mode mode, int thread) {
        this.mode = mode;
        this.thread = thread;
    }

    void record(Runnable next) {
        requireValid();
        work.add(next);
    }

    /** Whether a thread may not now make the calls that cuda.h calls potentially unsafe. */
    boolean restricts(int caller) {
        return mode == Mode.GLOBAL || (mode == Mode.THREAD_LOCAL && caller == thread);
    }

    Refusal invalidate(Result result, String misuse) {
        invalidated = true;
        return new Refusal(result, misuse);
    }

    void requireOwner(int caller) {
        if (mode != Mode.RELAXED && caller != thread) {
            throw invalidate(Result.STREAM_CAPTURE_WRONG_THREAD, "another thread began this capture");
        }
    }

    List<Runnable> finish() {
        requireValid();
        return List.copyOf(work);
    }

    private void requireValid() {
        if (invalidated) {
            throw new Refusal(Result.STREAM_CAPTURE_INVALIDATED);
        }
    }
}
