package dev.tensite.cpu.kernel;

import com.sun.management.ThreadMXBean;
import dev.tensite.cpu.pool.Daemons;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs vector kernels on tiny inputs until the optimising compiler has taken them, and only then lets calls use them.
 * Before that they box every vector and are hundreds of times slower than plain loops, so a kernel is warm exactly when
 * it stops allocating. The thread ends when nothing is left to warm.
 */
final class Warmer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Warmer.class);

    private static final long TICK_NANOS = 1_000_000;

    /** Enough to pass the compiler's thresholds. Further rounds mostly wait for it, and so come ever more slowly. */
    private static final int EAGER_ROUNDS = 20;

    /** The compiler drops a request for a method that has not run for 50 ms. */
    private static final long LONGEST_PAUSE_NANOS = 20_000_000;

    /** Some seconds. By then the kernel has most likely been compiled with boxes in it, and a fresh copy takes its place. */
    private static final int FIRST_PATIENCE = 200;

    /** Some minutes of waiting. */
    private static final int MAX_ROUNDS = 10_000;

    /** Warming few at a time gets the most urgent ones ready soonest. */
    private static final int AT_ONCE = 3;

    /** Kernels that gain little are taken so many at a time, and the compiler then leaves the processors alone for a while. */
    private static final int OFFERS_AT_ONCE = 2;

    private static final long REST_NANOS = 1_000_000_000;

    private final VectorSource vectors;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition idle = lock.newCondition();
    private final List<KernelSlot> waiting = new ArrayList<>();
    private volatile @Nullable Thread thread;
    private volatile long restEnd = System.nanoTime();
    private volatile int offersLeft = OFFERS_AT_ONCE;
    private volatile boolean closed;
    private volatile boolean allWarm = true;

    private static final class Candidate {
        final KernelSlot slot;
        Probe probe;
        int rounds;
        int patience = FIRST_PATIENCE;
        long due = System.nanoTime();

        Candidate(KernelSlot slot, Probe probe) {
            this.slot = slot;
            this.probe = probe;
        }
    }

    Warmer(VectorSource vectors) {
        this.vectors = vectors;
    }

    void add(KernelSlot slot) {
        lock.lock();
        try {
            if (slot.requested) {
                return;
            }
            slot.requested = true;
            waiting.add(slot);
            if (thread == null && !closed) {
                thread = Daemons.create("tensite-cpu-warm-up", this::warmAll);
                thread.start();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Adds a kernel that can wait, if it is time for one. Otherwise this is cheap, and to be repeated. */
    void offer(KernelSlot slot) {
        if (slot.requested || (offersLeft == 0 && !isRested()) || !lock.tryLock()) {
            return;
        }
        try {
            int left = isRested() ? OFFERS_AT_ONCE : offersLeft;
            if (left > 0 && !slot.requested) {
                offersLeft = left - 1;
                add(slot);
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean isRested() {
        return thread == null && System.nanoTime() - restEnd > 0;
    }

    boolean await(Duration timeout) throws InterruptedException {
        lock.lock();
        try {
            long left = TimeUnit.NANOSECONDS.convert(timeout);
            while (thread != null && left > 0) {
                left = idle.awaitNanos(left);
            }
            return thread == null && waiting.isEmpty() && allWarm;
        } finally {
            lock.unlock();
        }
    }

    private void warmAll() {
        List<Candidate> active = new ArrayList<>();
        try {
            ThreadMXBean allocations = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            while (refill(active)) {
                active.removeIf(
                        candidate -> System.nanoTime() - candidate.due >= 0 && takeTurn(candidate, allocations));
                LockSupport.parkNanos(TICK_NANOS);
            }
        } catch (RuntimeException | Error e) {
            allWarm = false;
            LOG.warn("Warming the vector kernels failed, so some work stays on slower plain loops", e);
            finish();
        }
    }

    /** Takes on waiting kernels. Returns false, having marked this thread as gone, if there is nothing to do. */
    private boolean refill(List<Candidate> active) {
        while (active.size() < AT_ONCE) {
            KernelSlot next = next();
            if (next == null) {
                break;
            }
            active.add(new Candidate(next, new Probe(next.spec(), vectors)));
        }
        lock.lock();
        try {
            boolean done = closed || (active.isEmpty() && waiting.isEmpty());
            if (done) {
                finish();
            }
            return !done;
        } finally {
            lock.unlock();
        }
    }

    private @Nullable KernelSlot next() {
        lock.lock();
        try {
            KernelSlot first =
                    waiting.isEmpty() ? null : Collections.max(waiting, Comparator.comparingLong(Warmer::urgency));
            waiting.remove(first);
            return first;
        } finally {
            lock.unlock();
        }
    }

    /** What a kernel has cost so far. A special tile comes last, since it gains little over the general one. */
    private static long urgency(KernelSlot slot) {
        return slot.spec() instanceof KernelSpec.Tile tile && tile.isSpecial() ? -1 : slot.coldNanos();
    }

    private void finish() {
        lock.lock();
        try {
            restEnd = System.nanoTime() + REST_NANOS;
            thread = null;
            idle.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether the candidate needs no more turns. */
    private boolean takeTurn(Candidate candidate, ThreadMXBean allocations) {
        long before = allocations.getCurrentThreadAllocatedBytes();
        candidate.probe.round();
        // If the JVM counts no allocations, the kernel is taken on trust after some seconds.
        boolean warm = before < 0
                ? candidate.rounds == FIRST_PATIENCE - 1
                : allocations.getCurrentThreadAllocatedBytes() == before;
        candidate.rounds++;
        long pause = (candidate.rounds - EAGER_ROUNDS) * TICK_NANOS;
        candidate.due = System.nanoTime() + Math.min(pause, LONGEST_PAUSE_NANOS);
        if (warm && !closed) {
            candidate.slot.replace(candidate.probe.kernel());
            LOG.debug("{} is warm after {} rounds", candidate.slot.spec(), candidate.rounds);
        } else if (candidate.rounds >= MAX_ROUNDS) {
            allWarm = false;
            LOG.warn(
                    "This JVM does not compile the vector kernel {}, so it stays on plain loops",
                    candidate.slot.spec());
            return true;
        } else if (candidate.rounds == candidate.patience) {
            LOG.debug("{} still allocates, so a fresh copy takes its place", candidate.slot.spec());
            candidate.probe = new Probe(candidate.slot.spec(), vectors);
            candidate.patience *= 3;
        }
        return warm;
    }

    @Override
    public void close() {
        Thread running;
        lock.lock();
        try {
            closed = true;
            running = thread;
        } finally {
            lock.unlock();
        }
        if (running != null) {
            Daemons.join(running, Duration.ofSeconds(5));
        }
    }
}
