package dev.tensite.auto.policy;

import java.time.Duration;

/** Lets background work take a share of passing time. Unused time is saved up to a bound. Thread-safe. */
public final class Budget {
    /** Also what there is at the start, so that a new process learns quickly. */
    static final double MOST_SAVED_NANOS = 2e9;

    private double balance = MOST_SAVED_NANOS;
    private long updated;

    public Budget(long now) {
        this.updated = now;
    }

    public synchronized boolean allows(double share, long now) {
        if (now - updated > 0) {
            balance = Math.min(MOST_SAVED_NANOS, balance + share * (double) (now - updated));
            updated = now;
        }
        return share > 0 && balance > 0;
    }

    /** Work is charged when it has ended, so one piece may overdraw; later ones then wait for longer. */
    public synchronized void charge(long nanos) {
        balance -= (double) nanos;
    }

    /** How long to leave before repeating work of some cost, so that it leaves half the budget to other work. */
    public static long spacing(long costNanos, double share, Duration least) {
        return Math.max(least.toNanos(), (long) (2 * (double) costNanos / share));
    }
}
