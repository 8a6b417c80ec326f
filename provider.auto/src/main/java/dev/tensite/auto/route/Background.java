package dev.tensite.auto.route;

import dev.tensite.Tensor;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Job;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread for work that no caller waits for; it exists only while there is some. A task holds its job, and with it
 * the model's weights. What finds no room is dropped, since a later call will offer it again.
 */
public final class Background implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Background.class);
    private static final int MAX_TASKS = 8;

    /** For the tensors that tasks keep. One task alone may keep more, or large calls would never be tried. */
    private static final long MAX_BYTES = 64L << 20;

    private static final Duration IDLE = Duration.ofSeconds(10);
    private static final Duration CLOSING = Duration.ofSeconds(5);

    private final ThreadPoolExecutor executor = new ThreadPoolExecutor(
            0, 1, IDLE.toNanos(), TimeUnit.NANOSECONDS, new LinkedBlockingQueue<>(MAX_TASKS), this::newThread);
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition progressed = lock.newCondition();
    private volatile @Nullable Thread worker;
    private long accepted;
    private long ended;
    private long keptBytes;

    private Thread newThread(Runnable task) {
        Thread thread = Thread.ofPlatform()
                .name("tensite-auto")
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(task);
        thread.setContextClassLoader(Background.class.getClassLoader());
        worker = thread;
        return thread;
    }

    /** Queues work for a job that the caller holds; returns whether there was room. */
    boolean offer(Job job, List<Tensor> inputs, List<Tensor> outputs, Consumer<Call> work) {
        long bytes = Stream.concat(inputs.stream(), outputs.stream())
                .mapToLong(tensor -> tensor.type().byteSize())
                .sum();
        lock.lock();
        try {
            long waiting = accepted - ended;
            if (executor.isShutdown() || waiting >= MAX_TASKS || (waiting > 0 && keptBytes + bytes > MAX_BYTES)) {
                return false;
            }
            job.holds().acquire();
            executor.execute(() -> perform(job, bytes, work));
            accepted++;
            keptBytes += bytes;
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void perform(Job job, long bytes, Consumer<Call> work) {
        try {
            if (!executor.isShutdown()) {
                work.accept(new Call(null, null));
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.debug("A trial run or comparison was given up", e);
        } finally {
            job.holds().release();
            lock.lock();
            try {
                ended++;
                keptBytes -= bytes;
                progressed.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }

    /** Waits for the work that has been accepted so far; returns whether it ended in time. */
    public boolean await(Duration timeout) throws InterruptedException {
        // A task that drops a model's last hold frees the model, which may ask this.
        if (Thread.currentThread().equals(worker)) {
            return false;
        }
        lock.lock();
        try {
            long target = accepted;
            long left = TimeUnit.NANOSECONDS.convert(timeout);
            while (ended < target && left > 0) {
                left = progressed.awaitNanos(left);
            }
            return ended >= target;
        } finally {
            lock.unlock();
        }
    }

    /** Cancels all work, and waits a bounded time for the thread, whose classes are about to go. */
    @Override
    public void close() {
        List<Runnable> waiting;
        lock.lock();
        try {
            waiting = executor.shutdownNow();
        } finally {
            lock.unlock();
        }
        waiting.forEach(Runnable::run);
        try {
            if (!executor.awaitTermination(CLOSING.toNanos(), TimeUnit.NANOSECONDS)) {
                LOG.warn("A trial run is still ending as the auto site stops");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
