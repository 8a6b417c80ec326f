package dev.tensite.core.sites;

import dev.tensite.Tensor;
import dev.tensite.core.evidence.Ledger;
import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all dispatches of a runtime share: who observes them, auto's ledger, and how long a device may take. */
public final class Dispatches implements Configurable {
    private static final Setting<Integer> DEVICE_DEADLINE_MS =
            Setting.integer("device_deadline_ms", 60_000, 0, 86_400_000);

    private static final Logger LOG = LoggerFactory.getLogger(Dispatches.class);

    private final Ledger ledger = new Ledger();
    private volatile List<DispatchObserver> observers = List.of();
    private volatile long deviceDeadlineNanos = TimeUnit.MILLISECONDS.toNanos(DEVICE_DEADLINE_MS.fallback());

    public synchronized void add(DispatchObserver observer) {
        observers = Stream.concat(observers.stream(), Stream.of(observer)).toList();
    }

    public synchronized void remove(DispatchObserver observer) {
        observers = observers.stream().filter(other -> !other.equals(observer)).toList();
    }

    /** Whether runs need to be timed for an observer's sake. */
    public boolean isObserved() {
        return !observers.isEmpty();
    }

    public Ledger ledger() {
        return ledger;
    }

    /** After this long a device counts as hung. Zero means never, and devices then run on their callers' threads. */
    public long deviceDeadlineNanos() {
        return deviceDeadlineNanos;
    }

    public void deviceDeadline(Duration deadline) {
        deviceDeadlineNanos = deadline.toNanos();
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(DEVICE_DEADLINE_MS);
    }

    @Override
    public void configure(Map<String, String> values) {
        deviceDeadline(Duration.ofMillis(DEVICE_DEADLINE_MS.in(values)));
    }

    /** Starts an attempt whose result may become the caller's, so that observers can ask for its kernels. */
    public Attempt attempt(Generation site, Job job, Call call, LongSupplier clock) {
        List<KernelObserver> audience = call.isObserved() ? List.of(call.asObserver()) : List.of();
        List<DispatchObserver> current = observers;
        for (int i = 0; i < current.size(); i++) {
            try {
                KernelObserver listener = current.get(i).kernels(site, job);
                if (listener != null) {
                    audience = Stream.concat(audience.stream(), Stream.of(listener))
                            .toList();
                }
            } catch (RuntimeException | LinkageError e) {
                warn(e);
            }
        }
        return new Attempt(site, job, call, clock, audience);
    }

    /** Makes an attempt that has ended well the call's answer, and returns its outputs. */
    public List<Tensor> accept(Attempt attempt, Call call, Leg leg) {
        call.answered(leg);
        attempt.report(call);
        List<DispatchObserver> current = observers;
        for (int i = 0; i < current.size(); i++) {
            try {
                current.get(i).answered(attempt.site(), attempt.job(), leg, attempt.nanos());
            } catch (RuntimeException | LinkageError e) {
                warn(e);
            }
        }
        return attempt.outputs();
    }

    public void fellBack(Generation device, Job job, String reason) {
        ledger.countFallback();
        for (DispatchObserver observer : observers) {
            try {
                observer.fellBack(device, job, reason);
            } catch (RuntimeException | LinkageError e) {
                warn(e);
            }
        }
    }

    /** An observer must not cost a call, not even one whose bundle has just gone and can load no further class. */
    static void warn(Throwable e) {
        LOG.warn("An observer of dispatches failed", e);
    }
}
