package dev.tensite.cpu.pool;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One helper thread with a mailbox for one offer of work. */
final class Worker {
    /** Bridges the gap between two calls that follow one another closely. */
    private static final long SPIN_NANOS = 200_000;

    /**
     * Within a call, threads stay awake for as long as a large task takes. Waking a parked thread takes longer than
     * many a job, above all in a virtual machine, whose idle processors the host gives away.
     */
    private static final long PATIENCE_NANOS = 2_000_000;

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    /** Null when free, an offer while it stands, and the offer's team once it was accepted. */
    private final AtomicReference<@Nullable Object> mailbox = new AtomicReference<>();

    private final BooleanSupplier inCall;
    private final Thread thread;
    private volatile boolean parked;
    private volatile boolean stopped;

    private Worker(String name, BooleanSupplier inCall) {
        this.inCall = inCall;
        thread = Daemons.create(name, this::serve);
    }

    static Worker start(String name, BooleanSupplier inCall) {
        Worker worker = new Worker(name, inCall);
        worker.thread.start();
        return worker;
    }

    /** Asks for help, unless the worker is taken. */
    boolean offer(Team.Offer offer) {
        if (!mailbox.compareAndSet(null, offer)) {
            return false;
        }
        if (parked) {
            LockSupport.unpark(thread);
        }
        return true;
    }

    /** Takes an offer back, unless it was accepted. */
    void retract(Team.Offer offer) {
        mailbox.compareAndSet(offer, null);
    }

    boolean worksFor(Team<?> team) {
        return team.equals(mailbox.get());
    }

    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
        Daemons.join(thread, STOP_TIMEOUT);
    }

    private void serve() {
        long idleSince = System.nanoTime();
        while (!stopped) {
            if (acceptOffer()) {
                idleSince = System.nanoTime();
            } else if (!linger(idleSince, inCall.getAsBoolean())) {
                sleep();
                idleSince = System.nanoTime();
            }
        }
    }

    /** Waits a moment without parking, or returns false if it is time to park. */
    @SuppressWarnings("ThreadPriorityCheck")
    static boolean linger(long since, boolean inCall) {
        long waited = System.nanoTime() - since;
        if (waited < SPIN_NANOS) {
            Thread.onSpinWait();
            return true;
        }
        if (!inCall || waited >= PATIENCE_NANOS) {
            return false;
        }
        // The awaited thread may be waiting for this processor.
        Thread.yield();
        return true;
    }

    private boolean acceptOffer() {
        if (!(mailbox.get() instanceof Team.Offer offer) || !mailbox.compareAndSet(offer, offer.team())) {
            return false;
        }
        offer.team().work(offer.seat());
        mailbox.set(null);
        offer.team().helperDone();
        return true;
    }

    private void sleep() {
        parked = true;
        if (mailbox.get() == null && !stopped) {
            LockSupport.park(this);
        }
        parked = false;
        // A stray interrupt would turn every later park into a spin.
        Thread.interrupted();
    }
}
