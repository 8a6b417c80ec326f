package dev.tensite.core.sites;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the inputs of some recent calls, on which a new generation is compared with the old. It keeps the latest
 * for each structure key, so that a model with many shapes does not crowd out the others. A sample goes with its job.
 */
public final class RecentInputs {
    static final int MAX_SAMPLES = 32;
    static final long MAX_SAMPLE_BYTES = 4 << 20;
    static final long MAX_BYTES = 16 << 20;

    /** One call's inputs to a job. Take a hold on the job before using it. */
    public record Sample(Job job, List<Tensor> inputs) {}

    private record Key(String site, long fingerprint, int sizeClass) {
        // Written out, since linking the generated ones would add milliseconds to a process's first call.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && fingerprint == key.fingerprint
                    && sizeClass == key.sizeClass
                    && site.equals(key.site);
        }

        @Override
        public int hashCode() {
            return 31 * Long.hashCode(fingerprint) + sizeClass;
        }
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final SequencedMap<Key, Sample> samples = new LinkedHashMap<>();

    RecentInputs() {}

    /** Never waits: a call is worth more than its sample. */
    void add(Job job, List<Tensor> inputs) {
        if (bytesOf(inputs) > MAX_SAMPLE_BYTES || !lock.tryLock()) {
            return;
        }
        try {
            // An input may be a small window on a large array, or on a model's weights.
            List<Tensor> copies = new ArrayList<>();
            for (Tensor input : inputs) {
                copies.add(Tensor.copyOf(input.type(), TensorMemory.view(input)));
            }
            Key key = new Key(
                    job.site(), job.program().fingerprint(), job.program().sizeClass());
            samples.putLast(key, new Sample(job, List.copyOf(copies)));
            while (samples.size() > MAX_SAMPLES || heldBytes() > MAX_BYTES) {
                samples.pollFirstEntry();
            }
        } finally {
            lock.unlock();
        }
    }

    void forget(Job job) {
        lock.lock();
        try {
            samples.values().removeIf(sample -> sample.job().equals(job));
        } finally {
            lock.unlock();
        }
    }

    /** Newest first. */
    public List<Sample> list() {
        lock.lock();
        try {
            return List.copyOf(samples.sequencedValues().reversed());
        } finally {
            lock.unlock();
        }
    }

    private long heldBytes() {
        long bytes = 0;
        for (Sample sample : samples.values()) {
            bytes += bytesOf(sample.inputs());
        }
        return bytes;
    }

    private static long bytesOf(List<Tensor> tensors) {
        long bytes = 0;
        for (Tensor tensor : tensors) {
            bytes += tensor.type().byteSize();
        }
        return bytes;
    }
}
