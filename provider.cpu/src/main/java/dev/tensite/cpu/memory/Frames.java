package dev.tensite.cpu.memory;

import dev.tensite.Tensor;
import dev.tensite.cpu.pool.Team;
import dev.tensite.cpu.pool.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.ReentrantLock;

/** The idle frames of a site, bounded in number and in bytes. */
public final class Frames {
    static final Tensor[] NO_TENSORS = new Tensor[0];

    private static final int MAX_IDLE = 64;

    private final Workers workers;
    private final long maxIdleBytes;
    private final ReentrantLock lock = new ReentrantLock();

    /** The frame used last comes first: it is the likeliest to be in cache. */
    private final Deque<Frame> idle = new ArrayDeque<>();

    private long idleBytes;
    private int releases;

    public Frames(Workers workers, long maxIdleBytes) {
        this.workers = workers;
        this.maxIdleBytes = maxIdleBytes;
    }

    /** Takes a frame whose arena has at least the given size. */
    public Frame acquire(ArenaSize size) {
        Frame frame;
        int released;
        lock.lock();
        try {
            frame = idle.pollFirst();
            idleBytes -= frame == null ? 0 : frame.bytes();
            released = releases;
        } finally {
            lock.unlock();
        }
        if (frame == null || frame.seats() < workers.threads()) {
            frame = new Frame(new Team<>(workers, workers.threads()));
        }
        frame.releases = released;
        frame.reserve(size.floats(), size.longs());
        return frame;
    }

    public void release(Frame frame) {
        frame.end();
        long bytes = frame.bytes();
        if (bytes > maxIdleBytes) {
            return;
        }
        lock.lock();
        try {
            if (frame.releases != releases) {
                frame.forget();
            }
            idle.addFirst(frame);
            idleBytes += bytes;
            while (idle.size() > MAX_IDLE || idleBytes > maxIdleBytes) {
                idleBytes -= idle.removeLast().bytes();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Makes sure that no frame keeps weights alive that have been released. */
    public void forgetWeights() {
        lock.lock();
        try {
            releases++;
            idle.forEach(Frame::forget);
        } finally {
            lock.unlock();
        }
    }

    /** Drops the idle frames, and returns their size in bytes. */
    public long trim() {
        lock.lock();
        try {
            long freed = idleBytes;
            idle.clear();
            idleBytes = 0;
            return freed;
        } finally {
            lock.unlock();
        }
    }
}
