package dev.tensite.cpu.pool;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** A bounded set of helper threads, started when first needed. */
public final class Workers implements AutoCloseable {
    private final AtomicInteger callers = new AtomicInteger();
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Worker[] started = new Worker[0];
    private volatile int threads;
    private boolean closed;

    /** Makes a pool in which a lone caller and its helpers number {@code threads}. */
    public Workers(int threads) {
        this.threads = threads;
    }

    public int threads() {
        return threads;
    }

    /** Changes the size. Jobs in progress are finished. */
    public void resize(int count) {
        lock.lock();
        try {
            threads = closed ? 1 : count;
            Worker[] all = started;
            started = Arrays.copyOf(all, Math.min(all.length, threads - 1));
            for (int i = started.length; i < all.length; i++) {
                all[i].stop();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Counts the calling thread as busy until it {@linkplain #leave leaves}, so that one helper fewer runs. */
    public void enter() {
        callers.incrementAndGet();
    }

    public void leave() {
        callers.decrementAndGet();
    }

    /** How many helpers may run now without making more busy threads than the pool's size. */
    int spare() {
        return threads - Math.max(1, callers.get());
    }

    /** The workers, of which there are at least {@code count} if the size allows. */
    Worker[] atLeast(int count) {
        Worker[] all = started;
        return all.length >= count ? all : start(count);
    }

    private Worker[] start(int count) {
        lock.lock();
        try {
            while (started.length < Math.min(count, threads - 1)) {
                Worker[] more = Arrays.copyOf(started, started.length + 1);
                more[started.length] = Worker.start("tensite-cpu-" + more.length, () -> callers.get() > 0);
                started = more;
            }
            return started;
        } finally {
            lock.unlock();
        }
    }

    /** Ends the threads. Later jobs run on their callers alone. */
    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            resize(1);
        } finally {
            lock.unlock();
        }
    }
}
