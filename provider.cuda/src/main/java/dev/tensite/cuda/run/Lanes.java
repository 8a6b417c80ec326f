package dev.tensite.cuda.run;

import dev.tensite.CancelledException;
import dev.tensite.site.CallContext;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

/** Bounds how many calls are on the device at once. The others wait here, holding no device memory. */
final class Lanes {
    private static final long POLL_MILLIS = 10;

    private final int count;
    private final Supplier<Lane> factory;
    private final Semaphore free;
    private final Deque<Lane> idle = new ConcurrentLinkedDeque<>();

    /** Whoever is next waits with this locked, so that a call that wants every lane is not overtaken. */
    private final ReentrantLock next = new ReentrantLock(true);

    Lanes(int count, Supplier<Lane> factory) {
        this.count = count;
        this.factory = factory;
        this.free = new Semaphore(count);
    }

    /** Does work on a lane; if {@code alone}, while no other lane is in use. */
    <T> T with(boolean alone, CallContext call, Function<Lane, T> work) {
        int permits = alone ? count : 1;
        acquire(permits, call);
        try {
            Lane lane = Objects.requireNonNullElseGet(idle.pollFirst(), factory);
            try {
                return work.apply(lane);
            } finally {
                if (lane.stream().isPending()) {
                    // Waiting for it failed, so nothing is known of its state.
                    lane.close();
                } else {
                    idle.addFirst(lane);
                }
            }
        } finally {
            free.release(permits);
        }
    }

    private void acquire(int permits, CallContext call) {
        try {
            while (!next.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                call.checkpoint();
            }
            try {
                while (!free.tryAcquire(permits, POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                    call.checkpoint();
                }
            } finally {
                next.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("the call was interrupted", e);
        }
    }

    /** Frees the streams and the pinned memory of the lanes that no call has. */
    void closeIdle() {
        for (Lane lane = idle.pollFirst(); lane != null; lane = idle.pollFirst()) {
            lane.close();
        }
    }
}
