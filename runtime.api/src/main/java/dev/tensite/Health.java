package dev.tensite;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whether a site, or the whole runtime, can serve. Immutable. */
public final class Health {
    private static final Health READY = new Health("ready", "", false);

    private final String state;
    private final String detail;
    private final boolean restartNeeded;

    private Health(String state, String detail, boolean restartNeeded) {
        this.state = state;
        this.detail = detail;
        this.restartNeeded = restartNeeded;
    }

    public static Health ready() {
        return READY;
    }

    /** Something that was there has failed; only a new process may be able to cure it. */
    public static Health degraded(String cause, boolean restartNeeded) {
        return new Health("degraded", cause, restartNeeded);
    }

    /** The site has nothing to run on here. The cause should include the remedy. */
    public static Health absent(String cause) {
        return new Health("absent", cause, false);
    }

    public boolean isReady() {
        return state.equals(READY.state);
    }

    public boolean isAbsent() {
        return state.equals("absent");
    }

    /** One of {@code ready}, {@code degraded} and {@code absent}. Later releases may add more. */
    public String state() {
        return state;
    }

    /** The cause; empty when ready. */
    public String detail() {
        return detail;
    }

    public boolean restartNeeded() {
        return restartNeeded;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Health health
                && state.equals(health.state)
                && detail.equals(health.detail)
                && restartNeeded == health.restartNeeded;
    }

    @Override
    public int hashCode() {
        return Objects.hash(state, detail, restartNeeded);
    }

    @Override
    public String toString() {
        return state + (detail.isEmpty() ? "" : ": " + detail) + (restartNeeded ? " (restart needed)" : "");
    }
}
