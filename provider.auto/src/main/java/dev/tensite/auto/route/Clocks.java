package dev.tensite.auto.route;

import java.time.InstantSource;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * All that routing knows of time.
 *
 * @param nanos like {@link System#nanoTime}
 * @param pause waits for about so many nanoseconds
 */
public record Clocks(LongSupplier nanos, InstantSource wall, LongConsumer pause) {
    public static Clocks system() {
        return new Clocks(System::nanoTime, InstantSource.system(), LockSupport::parkNanos);
    }

    long now() {
        return nanos.getAsLong();
    }
}
