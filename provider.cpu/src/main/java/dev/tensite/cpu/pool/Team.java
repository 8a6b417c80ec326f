package dev.tensite.cpu.pool;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One caller and whichever workers are free to help it, running one job after another without allocating.
 *
 * <p>Each seat starts on its own share of the tasks, so that successive jobs find their data in the same core's cache,
 * and then takes what is left of the other shares.
 */
public final class Team<C> {
    /** Keeps the counters of two shares out of one cache line. */
    private static final int SPACING = 32;

    private final Workers workers;
    private final int seats;
    private final AtomicIntegerArray nextTask;
    private final @Nullable Worker[] asked;
    private final AtomicInteger nextSeat = new AtomicInteger();
    private final AtomicInteger unfinished = new AtomicInteger();
    private volatile @Nullable Throwable failure;
    private volatile @Nullable Thread waiter;

    // Published to helpers by the offer.
    private @Nullable Job<C> job;
    private @Nullable C context;
    private int tasks;
    private int shares;

    public Team(Workers workers, int seats) {
        this.workers = workers;
        this.seats = seats;
        nextTask = new AtomicIntegerArray(seats * SPACING);
        asked = new Worker[seats];
    }

    public int seats() {
        return seats;
    }

    /** The number of threads that a job would get now, at most {@code limit}. */
    public int available(int limit) {
        return Math.clamp(workers.spare() + 1, 1, Math.min(limit, seats));
    }

    /** Runs all tasks on at most {@code limit} threads. If one throws, the rest are dropped and this throws the same. */
    public void run(Job<C> work, C argument, int count, int limit) {
        int threads = count < 2 ? 1 : Math.min(count, available(limit));
        if (threads == 1) {
            for (int task = 0; task < count; task++) {
                work.run(argument, task, 0);
            }
            return;
        }
        job = work;
        context = argument;
        tasks = count;
        shares = threads;
        for (int share = 0; share < threads; share++) {
            nextTask.set(share * SPACING, firstTask(share));
        }
        int helpers = recruit(threads - 1);
        work(0);
        dismiss(helpers);
        job = null;
        context = null;
        rethrow();
    }

    private int firstTask(int share) {
        return (int) ((long) tasks * share / shares);
    }

    private int recruit(int wanted) {
        nextSeat.set(1);
        int spare = workers.spare();
        Worker[] candidates = workers.atLeast(spare);
        int count = 0;
        for (int i = 0; i < Math.min(spare, candidates.length) && count < wanted; i++) {
            if (candidates[i].offer(this)) {
                asked[count++] = candidates[i];
            }
        }
        return count;
    }

    private void dismiss(int helpers) {
        int accepted = 0;
        for (int i = 0; i < helpers; i++) {
            accepted += Objects.requireNonNull(asked[i]).retract(this) ? 0 : 1;
            asked[i] = null;
        }
        if (unfinished.addAndGet(accepted) == 0) {
            return;
        }
        long start = System.nanoTime();
        while (Worker.linger(start, true)) {
            if (unfinished.get() == 0) {
                return;
            }
        }
        waiter = Thread.currentThread();
        // Helpers write to the call's memory, so even an interrupted caller has to wait for them.
        while (unfinished.get() != 0) {
            LockSupport.park(this);
        }
        waiter = null;
    }

    void help() {
        work(nextSeat.getAndIncrement());
    }

    void helperDone() {
        if (unfinished.decrementAndGet() == 0) {
            LockSupport.unpark(waiter);
        }
    }

    private void work(int seat) {
        Job<C> work = Objects.requireNonNull(job);
        C argument = Objects.requireNonNull(context);
        try {
            for (int i = 0; i < shares; i++) {
                int share = (seat + i) % shares;
                int end = firstTask(share + 1);
                int task = nextTask.getAndIncrement(share * SPACING);
                while (task < end && failure == null) {
                    work.run(argument, task, seat);
                    task = nextTask.getAndIncrement(share * SPACING);
                }
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    private void rethrow() {
        Throwable thrown = failure;
        if (thrown == null) {
            return;
        }
        failure = null;
        if (thrown instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) thrown;
    }
}
