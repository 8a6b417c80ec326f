package dev.tensite.core.sites;

import dev.tensite.CancelledException;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.core.evidence.Ledger;
import dev.tensite.program.Node;
import dev.tensite.site.CallContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * One timed run of a job on one site. What the site reports is held back until the attempt is accepted, since it may
 * fail, be outvoted, or still be running when its caller has long gone on.
 */
public final class Attempt implements CallContext {
    private final Generation site;
    private final Job job;
    private final CallContext call;
    private final LongSupplier clock;
    private final List<KernelObserver> audience;
    private final List<Consumer<KernelObserver>> reports;

    private volatile boolean abandoned;
    private List<Tensor> outputs = List.of();
    private long nanos;
    private long preparingNanos;
    private long modeledNanos = -1;
    private long uploaded;
    private long downloaded;
    private long synchronisations;

    /** Creates an attempt that no observer sees, such as a trial run. */
    public Attempt(Generation site, Job job, CallContext call, LongSupplier clock) {
        this(site, job, call, clock, List.of());
    }

    Attempt(Generation site, Job job, CallContext call, LongSupplier clock, List<KernelObserver> audience) {
        this.site = site;
        this.job = job;
        this.call = call;
        this.clock = clock;
        this.audience = audience;
        this.reports = audience.isEmpty() ? List.of() : new ArrayList<>();
    }

    /** Runs on this thread. The caller holds the job and a lease. */
    public Attempt run(List<Tensor> inputs) {
        long start = clock.getAsLong();
        compute(inputs);
        return stop(start);
    }

    /**
     * Runs on one of the site's lanes, so that a device that hangs does not take the caller with it.
     *
     * @param deadlineNanos when the device counts as hung; zero to run on this thread instead
     * @param patienceNanos when to stop waiting and throw {@link DeviceLateException}
     */
    public Attempt runGuarded(List<Tensor> inputs, long deadlineNanos, long patienceNanos) {
        if (deadlineNanos == 0) {
            return run(inputs);
        }
        long start = clock.getAsLong();
        try {
            site.lanes().run(job.holds(), () -> compute(inputs), call, deadlineNanos, patienceNanos);
        } catch (TensiteException e) {
            abandoned = true;
            throw e;
        }
        return stop(start);
    }

    private void compute(List<Tensor> inputs) {
        if (!site.isPrepared(job)) {
            long start = clock.getAsLong();
            site.prepare(job);
            preparingNanos = clock.getAsLong() - start;
        }
        outputs = site.run(job, inputs, this);
    }

    private Attempt stop(long start) {
        nanos = modeledNanos >= 0 ? modeledNanos : clock.getAsLong() - start - preparingNanos;
        return this;
    }

    void report(CallContext caller) {
        for (int i = 0; i < audience.size(); i++) {
            KernelObserver observer = audience.get(i);
            try {
                reports.forEach(report -> report.accept(observer));
                observer.complete();
            } catch (RuntimeException | LinkageError e) {
                Dispatches.warn(e);
            }
        }
        caller.moved(uploaded, downloaded);
        for (long i = 0; i < synchronisations; i++) {
            caller.synchronised();
        }
    }

    public Generation site() {
        return site;
    }

    public Job job() {
        return job;
    }

    public List<Tensor> outputs() {
        return outputs;
    }

    /** The time that the run took or, on a site that is not physical, said that it would take. */
    public long nanos() {
        return nanos;
    }

    /** Adds this run's time to its site's history. */
    public Attempt remember() {
        site.history().track(job.program()).record(nanos, job.program().work());
        return this;
    }

    /** Adds this run to the ledger, and returns its sequence number there. */
    public long enter(Ledger ledger, Leg leg) {
        return ledger.executed(leg, uploaded, downloaded, synchronisations);
    }

    @Override
    public void checkpoint() {
        if (abandoned) {
            throw new CancelledException("the caller no longer waits for this run");
        }
        call.checkpoint();
    }

    @Override
    public Optional<Duration> remaining() {
        return call.remaining();
    }

    @Override
    public boolean isObserved() {
        return !audience.isEmpty();
    }

    @Override
    public void kernel(Node node, String kernel, long kernelNanos) {
        hold(observer -> observer.kernel(node, kernel, kernelNanos));
    }

    @Override
    public void miss(Node node, String fallback) {
        hold(observer -> observer.miss(node, fallback));
    }

    private synchronized void hold(Consumer<KernelObserver> report) {
        if (isObserved()) {
            reports.add(report);
        }
    }

    @Override
    public synchronized void moved(long up, long down) {
        uploaded += up;
        downloaded += down;
    }

    @Override
    public synchronized void synchronised() {
        synchronisations++;
    }

    @Override
    public synchronized void modeled(long more) {
        if (!site.card().device().isPhysical()) {
            modeledNanos = Math.max(modeledNanos, 0) + Math.max(more, 0);
        }
    }
}
