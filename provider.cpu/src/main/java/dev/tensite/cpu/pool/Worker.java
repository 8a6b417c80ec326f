package dev.tensite.cpu.pool;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One helper thread with a mailbox for one offer of work. */
final class Worker {
    /** Bridges the gaps between the jobs of one call: waking a parked thread takes longer than many a job. */
    static final long SPIN_NANOS = 200_000;

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);
    private static final Object BUSY = new Object();

    /** Null when free, a team while its offer stands, and {@link #BUSY} once that was accepted. */
    private final AtomicReference<@Nullable Object> mailbox = new AtomicReference<>();

    private final Thread thread;
    private volatile boolean parked;
    private volatile boolean stopped;

    private Worker(String name) {
        thread = Daemons.create(name, this::serve);
    }

    static Worker start(String name) {
        Worker worker = new Worker(name);
        worker.thread.start();
        return worker;
    }

    /** Asks for help, unless the worker is taken. */
    boolean offer(Team<?> team) {
        if (!mailbox.compareAndSet(null, team)) {
            return false;
        }
        if (parked) {
            LockSupport.unpark(thread);
        }
        return true;
    }

    /** Takes an offer back, unless it was accepted. */
    boolean retract(Team<?> team) {
        return mailbox.compareAndSet(team, null);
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
            } else if (System.nanoTime() - idleSince < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                sleep();
                idleSince = System.nanoTime();
            }
        }
    }

    private boolean acceptOffer() {
        if (!(mailbox.get() instanceof Team<?> team) || !mailbox.compareAndSet(team, BUSY)) {
            return false;
        }
        team.help();
        // Free before the caller goes on, or its next job would find this worker taken.
        mailbox.set(null);
        team.helperDone();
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
