package dev.tensite.server.limits;

import java.time.Duration;

/** The time that a request has, counted from its start on the clock of {@link System#nanoTime}. */
public record Deadline(long startNanos, Duration allowed) {
    public static Deadline after(Duration allowed) {
        return new Deadline(System.nanoTime(), allowed);
    }

    public Deadline atMost(Duration limit) {
        return limit.compareTo(allowed) < 0 ? new Deadline(startNanos, limit) : this;
    }

    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    public Duration remaining() {
        return allowed.minus(elapsed());
    }

    public boolean hasPassed() {
        return !remaining().isPositive();
    }

    /** The refusal of a request whose time ran out while it did what {@code doing} says. */
    public Refusal missed(int status, String doing) {
        return new Refusal(status, "the request's " + allowed.toNanos() / 1e9 + " s ran out while it " + doing);
    }
}
