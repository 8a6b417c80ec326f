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
    private static final int MAX_RERUNS = 8;

    private final SiteRegistry registry;
    private final String site;

    public Dispatcher(SiteRegistry registry, String site) {
        this.registry = registry;
        this.site = site;
    }

    public SiteRegistry registry() {
        return registry;
    }

    /** Runs a job that the caller holds, and notes in the call who answered. */
    public List<Tensor> run(Job job, List<Tensor> inputs, Call call) {
        for (int reruns = 0; ; reruns++) {
            call.checkpoint();
            Generation generation = lease(call);
            try {
                List<Tensor> outputs = generation.run(job, inputs, call);
                call.answered(
                        generation.name().equals(site)
                                ? generation.requested()
                                : generation.leg("ABSENT", "no auto site is installed, so the CPU answers"));
                return outputs;
            } catch (SiteException | SiteUnavailableException e) {
                if (!generation.isRetired() || reruns == MAX_RERUNS) {
                    throw e;
                }
            } finally {
                generation.release();
            }
        }
    }

    /** Throws {@link SiteUnavailableException}, with the cause, unless the site can serve. */
    public void requireReady() {
        Generation generation = lease(CallContext.unobserved());
        try {
            generation.requireReady();
        } finally {
            generation.release();
        }
    }

    public boolean awaitWarm(Duration timeout) throws InterruptedException {
        Generation generation = lease(CallContext.unobserved());
        try {
            Optional<WarmUp> warmUp = generation.executor().capability(WarmUp.class);
            return warmUp.isEmpty() || warmUp.get().awaitWarm(timeout);
        } finally {
            generation.release();
        }
    }

    private Generation lease(CallContext call) {
        boolean cpuStandsIn = site.equals(SiteRegistry.AUTO) && !registry.isServing(site);
        return registry.lease(cpuStandsIn ? SiteRegistry.CPU : site, call);
    }
}
