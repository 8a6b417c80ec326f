package dev.tensite.emulator;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream. Its work runs as late as the rules allow, which is when something waits for it, so a program that forgets
 * to wait sees stale data on every run.
 */
final class WorkQueue {
    private final Context context;
    private final boolean blocking;
    private final Deque<Runnable> pending = new ArrayDeque<>();
    private long submitted;
    private long started;

    /** How much had been submitted when a query last answered "not ready". */
    private long queried;

    @Nullable
    Capture capture;

    /** The end of the work that a stream had at some time. */
    record Mark(WorkQueue stream, long position) {
        boolean isReached() {
            return stream.started >= position;
        }

        /** Runs the stream this far. */
        void reach() {
            while (!isReached()) {
                stream.started++;
                stream.context.execute(stream.pending.removeFirst());
            }
        }

        /** True at the first query about this work. Pending work is never ready at once. */
        boolean isFirstQuery() {
            boolean first = stream.queried < position;
            stream.queried = Math.max(stream.queried, position);
            return first;
        }
    }

    /** @param blocking whether it takes turns with the legacy stream */
    WorkQueue(Context context, boolean blocking) {
        this.context = context;
        this.blocking = blocking;
    }

    /** Queues work, or records it if the stream is capturing. */
    void submit(Runnable work) {
        if (capture != null) {
            capture.record(work);
            return;
        }
        List<Mark> earlier = implicitlyBefore();
        submitted++;
        pending.addLast(() -> {
            earlier.forEach(Mark::reach);
            work.run();
        });
    }

    Mark mark() {
        return new Mark(this, submitted);
    }

    /** The mark that a wait for this stream waits for. A capture has nothing to wait for, and is ruined by trying. */
    Mark end() {
        if (capture != null) {
            throw capture.invalidate(Result.STREAM_CAPTURE_UNSUPPORTED, "the stream is capturing");
        }
        if (!implicitlyBefore().isEmpty()) {
            submit(() -> {});
        }
        return mark();
    }

    void discard() {
        pending.clear();
        started = submitted;
        capture = null;
    }

    private List<Mark> implicitlyBefore() {
        if (!blocking) {
            return List.of();
        }
        Collection<WorkQueue> others =
                equals(context.legacyStream) ? context.streams.all() : List.of(context.legacyStream);
        List<Mark> marks = new ArrayList<>();
        for (WorkQueue other : others) {
            if (other.blocking && other.capture != null) {
                throw other.capture.invalidate(
                        Result.STREAM_CAPTURE_IMPLICIT, "the legacy stream is used while a blocking stream captures");
            }
            if (other.blocking && !other.mark().isReached()) {
                marks.add(other.mark());
            }
        }
        return marks;
    }
}
