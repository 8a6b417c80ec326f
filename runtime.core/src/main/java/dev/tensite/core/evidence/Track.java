package dev.tensite.core.evidence;

import java.util.Arrays;
import java.util.Optional;

/** One site's latest latencies for one structure key, and when it is next due for a trial or a check. Thread-safe. */
public final class Track {
    /** Few enough that the median follows a change quickly, and enough that four stray samples do not move it. */
    public static final int WINDOW = 9;

    private static final long NEVER_DONE = Long.MIN_VALUE;

    /** Per unit of work, since a size class spans a factor of two. */
    private final double[] rates = new double[WINDOW];

    private long recorded;
    private volatile long trialDue = NEVER_DONE;
    private volatile long checkDue = NEVER_DONE;

    public synchronized void record(long nanos, long work) {
        rates[(int) (recorded++ % WINDOW)] = nanos / (double) work;
    }

    /** The latency to expect of a program with so much work, unless nothing was measured. */
    public synchronized Optional<Estimate> estimate(long work) {
        double[] samples = Arrays.copyOf(rates, (int) Math.min(recorded, WINDOW));
        return samples.length == 0
                ? Optional.empty()
                : Optional.of(Estimate.of(samples).times((double) work));
    }

    public boolean isTrialDue(long now) {
        return isDue(trialDue, now);
    }

    public void deferTrial(long until) {
        trialDue = until;
    }

    public boolean isCheckDue(long now) {
        return isDue(checkDue, now);
    }

    public void deferCheck(long until) {
        checkDue = until;
    }

    private static boolean isDue(long due, long now) {
        return due == NEVER_DONE || now - due >= 0;
    }
}
