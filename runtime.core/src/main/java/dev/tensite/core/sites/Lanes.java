package dev.tensite.core.sites;

import dev.tensite.CancelledException;
import dev.tensite.TensiteException;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which one generation's device calls run. A call into a driver may never return and cannot be stopped,
 * so the caller waits beside it and can walk away. No thread exists while the device is idle, and none watches the
 * clock: a run that was left behind is judged by the next caller.
 */
public final class Lanes {
    /** Bounds both a device's concurrency and the threads that a hung one can cost. */
    public static final int COUNT = 16;

    private static final long POLL_NANOS = Duration.ofMillis(10).toNanos();
    private static final String NAME = "tensite-device-";

    private final Generation site;
    private final Semaphore free = new Semaphore(COUNT, true);
    private final Set<Run> leftBehind = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads;

    Lanes(Generation site) {
        this.site = site;
        this.threads = Executors.newCachedThreadPool(task -> {
            Thread thread = Thread.ofPlatform()
                    .name(NAME + site.name())
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .unstarted(task);
            // The caller's would pin the bundle that happened to call first.
            thread.setContextClassLoader(Lanes.class.getClassLoader());
            return thread;
        });
    }

    /** Does work as {@link Attempt#runGuarded} describes. The caller has a lease, and a hold on what the work uses. */
    public void run(Holds holds, Runnable work, CallContext call, long deadlineNanos, long patienceNanos) {
        long start = System.nanoTime();
        if (!leftBehind.isEmpty()) {
            judgeLeftBehind();
        }
        try {
            while (!free.tryAcquire(POLL_NANOS, TimeUnit.NANOSECONDS)) {
                judgeLeftBehind();
                site.requireNotLost();
                keepWaiting(call, start, patienceNanos);
            }
            Run run = new Run(holds, work, deadlineNanos);
            run.begin();
            await(run, call, start, patienceNanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("the call was interrupted", e);
        }
    }

    private void await(Run run, CallContext call, long start, long patienceNanos) throws InterruptedException {
        try {
            while (!run.ended.await(Math.min(POLL_NANOS, patienceNanos), TimeUnit.NANOSECONDS)) {
                if (run.isOverdue()) {
                    throw run.condemn();
                }
                site.requireNotLost();
                keepWaiting(call, start, patienceNanos);
            }
        } finally {
            run.leave();
        }
        switch (run.failure) {
            case null -> {}
            case CancelledException e -> {
                call.checkpoint();
                throw new SiteException("site \"" + site.name() + "\" gave up a call that was not cancelled", e);
            }
            case TensiteException e -> throw e;
            case Throwable e -> throw new SiteException("site \"" + site.name() + "\" failed: " + e, e);
        }
    }

    private void keepWaiting(CallContext call, long start, long patienceNanos) {
        call.checkpoint();
        if (System.nanoTime() - start >= patienceNanos) {
            throw new DeviceLateException(
                    "site \"" + site.name() + "\" had not answered after " + patienceNanos / 1_000_000 + " ms");
        }
    }

    /** Whether a run that its caller gave up still occupies the device, and is yet to be declared hung. */
    public boolean isLagging() {
        if (leftBehind.isEmpty()) {
            return false;
        }
        judgeLeftBehind();
        return leftBehind.stream().anyMatch(run -> !run.condemned);
    }

    private void judgeLeftBehind() {
        for (Run run : leftBehind) {
            if (!run.condemned && run.isOverdue()) {
                DeviceLostException _ = run.condemn();
            }
        }
        if (leftBehind.stream().filter(run -> run.condemned).count() >= COUNT) {
            site.lose(new DeviceLostException(COUNT + " calls to the device have never returned", true));
        }
    }

    /** After a loss, what is still running says nothing new about the device. */
    void writeOff() {
        leftBehind.forEach(Run::stop);
    }

    void close() {
        threads.shutdown();
    }

    private final class Run implements Runnable {
        final CountDownLatch ended = new CountDownLatch(1);
        volatile @Nullable Throwable failure;
        volatile boolean condemned;

        private final Holds holds;
        private final Runnable work;
        private final long deadlineNanos;
        private final long start = System.nanoTime();
        private @Nullable Thread thread;

        Run(Holds holds, Runnable work, long deadlineNanos) {
            this.holds = holds;
            this.work = work;
            this.deadlineNanos = deadlineNanos == 0 ? Long.MAX_VALUE : deadlineNanos;
        }

        /** Takes holds of its own, since it may outlast the caller's. */
        void begin() {
            holds.acquire();
            site.extendLease();
            try {
                threads.execute(this);
            } catch (OutOfMemoryError e) {
                failure =
                        new SiteOutOfMemoryException("no thread could be started for site \"" + site.name() + "\"", e);
                end();
            }
        }

        @Override
        public void run() {
            try {
                runOn(Thread.currentThread());
                work.run();
            } catch (Throwable e) {
                failure = e;
            } finally {
                runOn(null);
                end();
            }
        }

        private synchronized void runOn(@Nullable Thread current) {
            thread = current;
        }

        private void end() {
            Thread.interrupted();
            holds.release();
            site.release();
            free.release();
            synchronized (this) {
                ended.countDown();
                leftBehind.remove(this);
            }
        }

        synchronized void leave() {
            if (ended.getCount() > 0) {
                leftBehind.add(this);
                if (site.isLost()) {
                    stop();
                }
            }
        }

        boolean isOverdue() {
            return System.nanoTime() - start >= deadlineNanos;
        }

        DeviceLostException condemn() {
            DeviceLostException hung = new DeviceLostException(
                    "site \"" + site.name() + "\" is hung: a call did not return within " + deadlineNanos / 1_000_000
                            + " ms (device_deadline_ms)",
                    false);
            site.lose(hung);
            stop();
            return hung;
        }

        synchronized void stop() {
            condemned = true;
            if (thread != null) {
                thread.interrupt();
            }
        }
    }
}
