package dev.tensite.core.sites;

import dev.tensite.Health;
import dev.tensite.SiteStatus;
import dev.tensite.SiteUnavailableException;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.core.evidence.History;
import dev.tensite.core.evidence.Marks;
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
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private static final long FREEING_NANOS = Duration.ofMillis(100).toNanos();

    private record Status(String name, String revision, long generation, String device, Health health)
            implements SiteStatus {}

    private final long number;
    private final TensorExecutor executor;
    private final SiteCard card;
    private final Events events;
    private final DeoptGuard deopts;
    private final Map<Job, Prepared> executables = new ConcurrentHashMap<>();
    private final Holds leases = new Holds(this::cleanUp);
    private final CountDownLatch drained = new CountDownLatch(1);
    private final AtomicReference<@Nullable Health> loss = new AtomicReference<>();
    private final Leg requested;
    private final @Nullable Router router;
    private final History history = new History();
    private final Marks marks = new Marks();
    private final Lanes lanes;
    private final Instant created;
    private volatile boolean supersedes;
    private volatile boolean retired;

    Generation(long number, TensorExecutor executor, Events events, InstantSource clock) {
        this.number = number;
        this.executor = executor;
        this.card = executor.card();
        this.events = events;
        this.deopts = new DeoptGuard(card.name(), number, events, clock);
        this.requested = new Leg(card.name(), card.revision(), number, "REQUESTED", "the model asked for this site");
        this.router = executor.capability(Router.class).orElse(null);
        this.lanes = new Lanes(this);
        this.created = clock.instant();
    }

    public long number() {
        return number;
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

    /** When this generation's kernels took the place of others, if they did. Older measurements are not theirs. */
    public Optional<Instant> swappedInAt() {
        return supersedes ? Optional.of(created) : Optional.empty();
    }

    void supersede() {
        supersedes = true;
    }

    public History history() {
        return history;
    }

    public Marks marks() {
        return marks;
    }

    public Lanes lanes() {
        return lanes;
    }

    @Nullable
    Router router() {
        return router;
    }

    /** Takes the whole site out, until it is restored or replaced. The first cause stands. */
    public void lose(DeviceLostException cause) {
        if (loss.compareAndSet(null, Health.degraded(String.valueOf(cause.getMessage()), cause.restartNeeded()))) {
            lanes.writeOff();
            events.publish(listener -> listener.lost(status()));
        }
    }

    public boolean isLost() {
        return loss.get() != null;
    }

    /** Gives a lost site another chance, in which it is verified anew; returns whether it was lost. */
    public boolean restore() {
        if (isLost()) {
            marks.distrustAll();
        }
        return loss.getAndSet(null) != null;
    }

    void requireNotLost() {
        if (isLost()) {
            requireReady();
        }
    }

    public Health health() {
        Health lost = loss.get();
        try {
            return lost != null ? lost : executor.card().health();
        } catch (RuntimeException | LinkageError e) {
            return Health.degraded("it cannot describe itself: " + e, false);
        }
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

    /** Takes a second lease while holding one, which succeeds even if the generation has been retired since. */
    void extendLease() {
        leases.acquire();
    }

    public void release() {
        leases.release();
    }

    boolean isLeased() {
        return leases.isInUse();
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
        requireNotLost();
        try {
            return checked(executableOf(job).run(inputs, context), job.program());
        } catch (RuntimeException | Error e) {
            throw typed(e);
        }
    }

    /** Prepares a job unless it already is, under the same terms as {@link #run}. */
    public void prepare(Job job) {
        try {
            executableOf(job);
        } catch (RuntimeException | Error e) {
            throw typed(e);
        }
    }

    public boolean isPrepared(Job job) {
        Prepared prepared = executables.get(job);
        return prepared != null && prepared.executable != null;
    }

    private TensiteException typed(Throwable failure) {
        if (failure instanceof DeviceLostException lost) {
            lose(lost);
        }
        return switch (failure) {
            case TensiteException typed -> typed;
            case OutOfMemoryError _ ->
                new SiteOutOfMemoryException(
                        "site \"" + name() + "\" ran out of Java heap; raise -Xmx or use smaller inputs", failure);
            default -> new SiteException("site \"" + name() + "\" failed: " + failure, failure);
        };
    }

    /** Locks one job alone while it is prepared, so that a device that hangs there cannot block the whole map. */
    private static final class Prepared {
        volatile @Nullable Executable executable;
    }

    private Executable executableOf(Job job) {
        Prepared prepared = executables.get(job);
        Executable executable = prepared == null ? null : prepared.executable;
        if (executable != null) {
            return executable;
        }
        prepared = executables.computeIfAbsent(job, _ -> new Prepared());
        synchronized (prepared) {
            executable = prepared.executable;
            if (executable == null) {
                executable = compile(job);
                prepared.executable = executable;
            }
            return executable;
        }
    }

    private Executable compile(Job job) {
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
        return executables.keySet().stream().filter(this::isPrepared).toList();
    }

    void forget(Job job) {
        Prepared prepared = executables.remove(job);
        Executable executable = prepared == null ? null : prepared.executable;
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
        lanes.close();
        drained.countDown();
    }

    /** A site that fails to free something must not fail the call that happened to trigger it. */
    private void quietly(Runnable freeing) {
        try {
            // A device that is stuck may be stuck in this too, and would take the caller with it.
            if ((isLost() || lanes.isLagging()) && leases.acquire()) {
                try {
                    lanes.run(new Holds(() -> {}), freeing, CallContext.unobserved(), 0, FREEING_NANOS);
                } finally {
                    release();
                }
            } else {
                freeing.run();
            }
        } catch (SiteUnavailableException | DeviceLateException e) {
            LOG.debug("Site {} is too slow to free memory now", name(), e);
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("Site {} failed to free memory", name(), e);
        }
    }
}
