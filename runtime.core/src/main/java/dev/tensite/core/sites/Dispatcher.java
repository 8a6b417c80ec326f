package dev.tensite.core.sites;

import dev.tensite.SiteUnavailableException;
import dev.tensite.Tensor;
import dev.tensite.site.CallContext;
import dev.tensite.site.SiteException;
import dev.tensite.site.WarmUp;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Sends a model's jobs to the site that it asked for. While no auto site is installed, {@code auto} means the CPU. */
public final class Dispatcher {
    /** How often a job is run again because its generation vanished under it. */
    public static final int MAX_RERUNS = 8;

    private final SiteRegistry registry;
    private final String site;

    public Dispatcher(SiteRegistry registry, String site) {
        this.registry = registry;
        this.site = site;
    }

    public String site() {
        return site;
    }

    public SiteRegistry registry() {
        return registry;
    }

    /** Runs a job that the caller holds, and notes in the call who answered. */
    public List<Tensor> run(Job job, List<Tensor> inputs, Call call) {
        Router diversion = call.diversion();
        if (diversion != null) {
            return diversion.route(job, inputs, call);
        }
        for (int reruns = 0; ; reruns++) {
            call.checkpoint();
            Generation generation = lease(call);
            try {
                Router router = generation.router();
                return router != null ? router.route(job, inputs, call) : runOn(generation, job, inputs, call);
            } catch (SiteException | SiteUnavailableException | LinkageError e) {
                // A router that was uninstalled under a long call can load no further class.
                if (!generation.isRetired() || reruns == MAX_RERUNS) {
                    throw e;
                }
            } finally {
                generation.release();
            }
        }
    }

    private List<Tensor> runOn(Generation generation, Job job, List<Tensor> inputs, Call call) {
        Leg leg = generation.name().equals(site)
                ? generation.requested()
                : generation.leg("ABSENT", "no auto site is installed, so the CPU answers");
        Dispatches dispatches = registry.dispatches();
        boolean mayHang = !generation.card().isOnHost() && !generation.name().equals(SiteRegistry.CPU);
        long deadline = mayHang ? dispatches.deviceDeadlineNanos() : 0;
        if (deadline == 0 && !dispatches.isObserved()) {
            List<Tensor> outputs = generation.run(job, inputs, call);
            call.answered(leg);
            return outputs;
        }
        Attempt attempt = dispatches.attempt(generation, job, call, System::nanoTime);
        return dispatches.accept(attempt.runGuarded(inputs, deadline, Long.MAX_VALUE), call, leg);
    }

    /** Throws {@link SiteUnavailableException}, with the cause, unless the site can serve. */
    public void requireReady() {
        Generation generation = leaseWorker();
        try {
            generation.requireReady();
        } finally {
            generation.release();
        }
    }

    public boolean awaitWarm(Duration timeout) throws InterruptedException {
        Generation generation = leaseWorker();
        try {
            Optional<WarmUp> warmUp = generation.executor().capability(WarmUp.class);
            return warmUp.isEmpty() || warmUp.get().awaitWarm(timeout);
        } finally {
            generation.release();
        }
    }

    /** Prepares a job that the caller holds, without running it. Does nothing unless the site is on the host. */
    public void prepareOnHost(Job job) {
        Generation generation = leaseWorker();
        try {
            if (generation.card().isOnHost()) {
                generation.prepare(job);
            }
        } finally {
            generation.release();
        }
    }

    /** The site itself or, behind a router, the one that answers until there is evidence for another. */
    private Generation leaseWorker() {
        Generation generation = lease(CallContext.unobserved());
        if (generation.router() == null) {
            return generation;
        }
        generation.release();
        return registry.lease(SiteRegistry.CPU, CallContext.unobserved());
    }

    private Generation lease(CallContext call) {
        if (!site.equals(SiteRegistry.AUTO)) {
            return registry.lease(site, call);
        }
        Generation auto = registry.tryLease(site);
        return auto != null ? auto : registry.lease(SiteRegistry.CPU, call);
    }
}
