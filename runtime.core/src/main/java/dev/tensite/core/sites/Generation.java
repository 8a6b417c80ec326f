package dev.tensite.core.sites;

import dev.tensite.Health;
import dev.tensite.SiteStatus;
import dev.tensite.SiteUnavailableException;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.program.Value;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.Executable;
import dev.tensite.site.SiteCard;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One registration of a site, with its executables and deopts. Work on it needs a {@linkplain #lease lease}; it is
 * cleaned up when it has been retired and the last lease has ended.
 */
public final class Generation {
    private static final Logger LOG = LoggerFactory.getLogger(Generation.class);

    private record Status(String name, String revision, long generation, String device, Health health)
            implements SiteStatus {}

    private final long number;
    private final TensorExecutor executor;
    private final SiteCard card;
    private final Events events;
    private final DeoptGuard deopts;
    private final Map<Job, Executable> executables = new ConcurrentHashMap<>();
    private final Holds leases = new Holds(this::cleanUp);
    private final CountDownLatch drained = new CountDownLatch(1);
    private final AtomicReference<@Nullable Health> loss = new AtomicReference<>();
    private final Leg requested;
    private volatile boolean retired;

    Generation(long number, TensorExecutor executor, Events events, InstantSource clock) {
        this.number = number;
        this.executor = executor;
        this.card = executor.card();
        this.events = events;
        this.deopts = new DeoptGuard(card.name(), number, events, clock);
        this.requested = new Leg(card.name(), card.revision(), number, "REQUESTED", "the model asked for this site");
    }

    public String name() {
        return card.name();
    }

    /** The card as it was at registration; see {@link #health} for the part that changes. */
    public SiteCard card() {
        return card;
    }

    public TensorExecutor executor() {
        return executor;
    }

    public DeoptGuard deopts() {
        return deopts;
    }

    public Health health() {
        Health lost = loss.get();
        return lost != null ? lost : executor.card().health();
    }

    public SiteStatus status() {
        return new Status(name(), card.revision(), number, card.device().toString(), health());
    }

    public Leg leg(String decision, String reason) {
        return new Leg(name(), card.revision(), number, decision, reason);
    }

    Leg requested() {
        return requested;
    }

    /** Takes a lease, unless the generation is retired. */
    public boolean lease() {
        return !retired && leases.acquire();
    }

    public void release() {
        leases.release();
    }

    public boolean isRetired() {
        return retired;
    }

    /** Throws {@link SiteUnavailableException}, with the cause, unless the site is ready. */
    public void requireReady() {
        Health health = health();
        if (!health.isReady()) {
            throw new SiteUnavailableException("site \"" + name() + "\" is " + health);
        }
    }

    /** Runs a job, preparing it first if need be. The caller holds the job and a lease. Every failure is typed. */
    public List<Tensor> run(Job job, List<Tensor> inputs, CallContext context) {
        if (loss.get() != null) {
            requireReady();
        }
        try {
            Executable executable = executables.get(job);
            if (executable == null) {
                executable = executables.computeIfAbsent(job, this::prepare);
            }
            return checked(executable.run(inputs, context), job.program());
        } catch (DeviceLostException e) {
            if (loss.compareAndSet(null, Health.degraded(String.valueOf(e.getMessage()), e.restartNeeded()))) {
                events.publish(listener -> listener.lost(status()));
            }
            throw e;
        } catch (TensiteException e) {
            throw e;
        } catch (OutOfMemoryError e) {
            throw new SiteOutOfMemoryException(
                    "site \"" + name() + "\" ran out of Java heap; raise -Xmx or use smaller inputs", e);
        } catch (RuntimeException | LinkageError e) {
            throw new SiteException("site \"" + name() + "\" failed: " + e, e);
        }
    }

    private Executable prepare(Job job) {
        requireReady();
        Program lowered = Lowering.lower(job.program(), card.operations());
        Support support = executor.supports(lowered);
        if (!support.isSupported()) {
            throw new UnsupportedException("site \"" + name() + "\" cannot run " + support);
        }
        return executor.prepare(lowered, job.options());
    }

    private List<Tensor> checked(List<Tensor> outputs, Program program) {
        List<Value> wanted = program.outputs();
        boolean sound = outputs.size() == wanted.size();
        for (int i = 0; sound && i < wanted.size(); i++) {
            sound = outputs.get(i).type().equals(wanted.get(i).type());
        }
        if (!sound) {
            throw new SiteException("site \"" + name() + "\" returned " + outputs + " instead of "
                    + wanted.stream().map(Value::type).toList());
        }
        return outputs;
    }

    /** The jobs that are prepared here. Take a hold on one before using it. */
    public List<Job> jobs() {
        return List.copyOf(executables.keySet());
    }

    void forget(Job job) {
        Executable executable = executables.remove(job);
        if (executable != null) {
            quietly(executable::close);
        }
    }

    void releaseScope(Scope scope) {
        if (leases.acquire()) {
            quietly(() -> executor.release(scope));
            release();
        }
    }

    /** Refuses new leases, and waits for those that are out; returns whether they all ended in time. */
    boolean retire(Duration patience) {
        retired = true;
        leases.release();
        try {
            return drained.await(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void cleanUp() {
        executables.keySet().forEach(this::forget);
        drained.countDown();
    }

    /** A site that fails to free something must not fail the call that happened to trigger it. */
    private void quietly(Runnable freeing) {
        try {
            freeing.run();
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("Site {} failed to free memory", name(), e);
        }
    }
}
