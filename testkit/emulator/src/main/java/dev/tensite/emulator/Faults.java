package dev.tensite.emulator;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Failures to inject. None of them counts as a violation. */
public final class Faults {
    private final Object lock;
    private final Map<String, Planned> planned = new HashMap<>();
    private @Nullable Result kernelFailure;
    private boolean corrupt;
    private boolean hung;

    private record Planned(Result result, int after, int times) {}

    Faults(Object lock) {
        this.lock = lock;
    }

    /**
     * Fails the next calls of a function. A sticky code also ruins the current device, a failed module load writes a
     * log, and a failed {@code cuStreamEndCapture} still ends its capture.
     *
     * @param function a name without a suffix such as {@code _v2}
     */
    public void fail(String function, int code, int times) {
        failAfter(0, function, code, times);
    }

    /** As {@link #fail}, once some calls have succeeded. */
    public void failAfter(int calls, String function, int code, int times) {
        if (!Driver.implementsFunction(function)) {
            throw new IllegalArgumentException("the emulator has no function " + function);
        }
        var failure = new Planned(Result.require(code), calls, times);
        synchronized (lock) {
            planned.put(function, failure);
        }
    }

    /** Makes the next kernel that runs trap with a sticky code, which the synchronisation reports. */
    public void failKernel(int code) {
        Result result = Result.require(code);
        if (!result.isSticky()) {
            throw new IllegalArgumentException(result + " is not an error of a running kernel");
        }
        synchronized (lock) {
            kernelFailure = result;
        }
    }

    /** Makes kernels store {@code 2x + 1} for each float {@code x} that they write to global memory. */
    public void corruptResults(boolean on) {
        synchronized (lock) {
            corrupt = on;
        }
    }

    /** Stops all work until {@link #clear}: queries say "not ready" and synchronisations block. */
    public void hang() {
        synchronized (lock) {
            hung = true;
        }
    }

    /** Withdraws all faults. A sticky error that has struck stays, as it does on a GPU. */
    public void clear() {
        synchronized (lock) {
            planned.clear();
            kernelFailure = null;
            corrupt = false;
            hung = false;
            lock.notifyAll();
        }
    }

    @Nullable
    Result takeFor(String function) {
        Planned next = planned.get(function);
        if (next == null || next.times() == 0) {
            return null;
        }
        if (next.after() > 0) {
            planned.put(function, new Planned(next.result(), next.after() - 1, next.times()));
            return null;
        }
        planned.put(function, new Planned(next.result(), 0, next.times() - 1));
        return next.result();
    }

    @Nullable
    Result takeForKernel() {
        Result result = kernelFailure;
        kernelFailure = null;
        return result;
    }

    boolean corrupts() {
        return corrupt;
    }

    boolean isHung() {
        return hung;
    }

    /** Waits as the driver does, which no interrupt ends. */
    void awaitRecovery() {
        boolean interrupted = false;
        synchronized (lock) {
            while (hung) {
                try {
                    lock.wait();
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
