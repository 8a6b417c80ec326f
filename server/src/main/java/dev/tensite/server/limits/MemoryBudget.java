package dev.tensite.server.limits;

/** The heap that the bodies, inputs and outputs of all requests share. */
public final class MemoryBudget {
    private final long capacity;
    private long used;

    public MemoryBudget(long capacity) {
        this.capacity = capacity;
    }

    public long capacity() {
        return capacity;
    }

    public synchronized long used() {
        return used;
    }

    public Account open() {
        return new Account();
    }

    /** One request's share. Nothing waits for memory, so requests that each hold a part cannot block each other. */
    public final class Account implements AutoCloseable {
        private long held;

        private Account() {}

        /** Comes before an allocation. */
        public void take(long bytes) {
            synchronized (MemoryBudget.this) {
                if (bytes > capacity - held) {
                    throw new Refusal(
                            Refusal.TOO_LARGE,
                            "the request needs " + Refusal.megabytes(held + bytes) + " of memory, and the server has "
                                    + Refusal.megabytes(capacity)
                                    + " for all requests; send less at once, or give the server a larger heap");
                }
                add(bytes);
            }
        }

        /** Trades the share for outputs. They exist already, so they may exceed the budget while no others do. */
        public void replaceWith(long bytes) {
            synchronized (MemoryBudget.this) {
                close();
                add(Math.min(bytes, capacity - capacity / 4));
            }
        }

        private void add(long bytes) {
            if (bytes > capacity - used) {
                throw new Refusal(
                        Refusal.UNAVAILABLE,
                        "other requests hold the server's " + Refusal.megabytes(capacity)
                                + " of request memory; try again shortly");
            }
            used += bytes;
            held += bytes;
        }

        @Override
        public void close() {
            synchronized (MemoryBudget.this) {
                used -= held;
                held = 0;
            }
        }
    }
}
