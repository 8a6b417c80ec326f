package dev.tensite.cpu.pool;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One caller and whichever workers are free to help it, running one job after another without allocating.
 *
 * <p>Each seat starts on its own share of the tasks, so that successive jobs find their data in the same core's cache,
 * and then takes what is left of the other shares.
 *
 * <p>Each cache line that threads hand to one another can take 200 ns, so a job starts and ends through few of them.
 */
public final class Team<C> {
    /** Gives each share's counter a cache line of its own, apart also from the array's length. */
    private static final int SPACING = 32;

    private final Workers workers;
    private final int seats;
    private final AtomicIntegerArray nextTask;
    private final Offer[] offers;
    private final @Nullable Worker[] asked;
    private volatile @Nullable Throwable failure;
    private volatile @Nullable Thread waiter;

    // Published to helpers by the offer.
    private @Nullable Job<C> job;
    private @Nullable C context;
    private int tasks;
    private int shares;

    /** Asks a worker to take a seat. */
    record Offer(Team<?> team, int seat) {}

    public Team(Workers workers, int seats) {
        this.workers = workers;
        this.seats = seats;
        nextTask = new AtomicIntegerArray(counter(seats));
        asked = new Worker[seats];
        offers = new Offer[seats];
        Arrays.setAll(offers, seat -> new Offer(this, seat));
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
            nextTask.setPlain(counter(share), firstTask(share));
        }
        int helpers = recruit(threads - 1);
        work(0);
        dismiss(helpers);
        job = null;
        context = null;
        rethrow();
    }

    private static int counter(int share) {
        return (share + 1) * SPACING;
    }

    private int firstTask(int share) {
        return (int) ((long) tasks * share / shares);
    }

    private int recruit(int wanted) {
        int spare = workers.spare();
        Worker[] candidates = workers.atLeast(spare);
        int count = 0;
        for (int i = 0; i < Math.min(spare, candidates.length) && count < wanted; i++) {
            if (candidates[i].offer(offers[count + 1])) {
                asked[++count] = candidates[i];
            }
        }
        return count;
    }

    private void dismiss(int helpers) {
        for (int seat = 1; seat <= helpers; seat++) {
            Objects.requireNonNull(asked[seat]).retract(offers[seat]);
        }
        for (int seat = 1; seat <= helpers; seat++) {
            await(Objects.requireNonNull(asked[seat]));
            asked[seat] = null;
        }
    }

    private void await(Worker helper) {
        long start = System.nanoTime();
        while (helper.worksFor(this)) {
            if (!Worker.linger(start, true)) {
                waiter = Thread.currentThread();
                // Helpers write to the call's memory, so even an interrupted caller has to wait for them.
                while (helper.worksFor(this)) {
                    LockSupport.park(this);
                }
                waiter = null;
            }
        }
    }

    void helperDone() {
        LockSupport.unpark(waiter);
    }

    void work(int seat) {
        Job<C> work = Objects.requireNonNull(job);
        C argument = Objects.requireNonNull(context);
        try {
            for (int i = 0; i < shares; i++) {
                int share = (seat + i) % shares;
                int end = firstTask(share + 1);
                int task = nextTask.getAndIncrement(counter(share));
                while (task < end && failure == null) {
                    work.run(argument, task, seat);
                    task = nextTask.getAndIncrement(counter(share));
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
