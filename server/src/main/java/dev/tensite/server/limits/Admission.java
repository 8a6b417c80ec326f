package dev.tensite.server.limits;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets some requests compute and some wait in order of arrival, and refuses the rest at once. */
public final class Admission {
    private final int maxRunning;
    private final int maxQueued;
    private final Semaphore places;
    private final Semaphore turns;

    public Admission(int maxRunning, int maxQueued) {
        this.maxRunning = maxRunning;
        this.maxQueued = maxQueued;
        this.places = new Semaphore(maxRunning + maxQueued);
        this.turns = new Semaphore(maxRunning, true);
    }

    public int running() {
        return maxRunning - turns.availablePermits();
    }

    public int queued() {
        return turns.getQueueLength();
    }

    /** Refuses a request before its body is read, if it would find no place now. It reserves none. */
    public void requireRoom() {
        if (places.availablePermits() == 0) {
            throw overloaded();
        }
    }

    /** Waits for a turn to compute. */
    public Turn enter(Deadline deadline) throws InterruptedException {
        if (!places.tryAcquire()) {
            throw overloaded();
        }
        boolean entered = false;
        try {
            // With a timeout even of zero, the attempt does not overtake those that wait.
            boolean atOnce = turns.tryAcquire(0, TimeUnit.NANOSECONDS);
            entered = atOnce || turns.tryAcquire(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
            if (!entered) {
                throw deadline.missed(Refusal.TIMED_OUT, "waited in the queue; try again later");
            }
            return new Turn(!atOnce);
        } finally {
            if (!entered) {
                places.release();
            }
        }
    }

    private Refusal overloaded() {
        return new Refusal(
                Refusal.UNAVAILABLE,
                "the server is overloaded, with " + maxRunning + " running and " + maxQueued
                        + " waiting; try again shortly");
    }

    /** The right to compute, until it is closed. */
    public final class Turn implements AutoCloseable {
        private final boolean waited;

        private Turn(boolean waited) {
            this.waited = waited;
        }

        public boolean waited() {
            return waited;
        }

        @Override
        public void close() {
            turns.release();
            places.release();
        }
    }
}
