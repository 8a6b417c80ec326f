package dev.tensite.cuda.kernel.call;

import dev.tensite.cuda.plan.Weight;

/** Device memory whose address is not known yet. */
public sealed interface Buffer {
    /** A part of the arena. Compared by identity. */
    final class Room implements Buffer {
        private final long bytes;

        public Room(long bytes) {
            this.bytes = bytes;
        }

        public long bytes() {
            return bytes;
        }
    }

    /** The device's copy of a weight. */
    record Stored(Weight weight) implements Buffer {}
}
