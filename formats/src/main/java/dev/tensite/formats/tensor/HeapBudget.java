package dev.tensite.formats.tensor;

import dev.tensite.LimitExceededException;

/** What the tensors of one file may take. A small compressed file can hold far more than the heap does. */
final class HeapBudget {
    static final int MAX_TENSORS = 100_000;

    private final long limit = Runtime.getRuntime().maxMemory() / 4 * 3;
    private long reserved;

    void reserve(long bytes) {
        if (bytes > limit - reserved) {
            throw new LimitExceededException("reading it takes at least " + (reserved + bytes)
                    + " bytes, above the limit of " + limit + ", three quarters of the heap; raise -Xmx");
        }
        reserved += bytes;
    }

    static void checkTensorCount(int count) {
        if (count > MAX_TENSORS) {
            throw new LimitExceededException("the file holds more tensors than the limit of " + MAX_TENSORS);
        }
    }
}
