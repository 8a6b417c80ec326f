package dev.tensite.auto.route;

import dev.tensite.SiteUnavailableException;
import dev.tensite.Tensor;
import dev.tensite.core.sites.Attempt;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.CallContext;
import dev.tensite.site.SiteException;
import java.util.List;

/** Runs jobs on the CPU site, and again if the generation vanishes under them. */
public final class Cpu {
    /** What to do while a generation is leased. */
    interface Step<T> {
        T on(Generation cpu);
    }

    private final SiteRegistry registry;
    private final Clocks clocks;

    public Cpu(SiteRegistry registry, Clocks clocks) {
        this.registry = registry;
        this.clocks = clocks;
    }

    <T> T leased(CallContext call, Step<T> step) {
        for (int reruns = 0; ; reruns++) {
            Generation cpu = registry.lease(SiteRegistry.CPU, call);
            try {
                return step.on(cpu);
            } catch (SiteException | SiteUnavailableException e) {
                if (!cpu.isRetired() || reruns == Dispatcher.MAX_RERUNS) {
                    throw e;
                }
            } finally {
                cpu.release();
            }
        }
    }

    /** Leaves no record of any kind. */
    public List<Tensor> runUnrecorded(Job job, List<Tensor> inputs, CallContext context) {
        return leased(context, cpu -> cpu.run(job, inputs, context));
    }

    /** Computes the result that a device is held to, or replaced by, and adds the time to the CPU's history. */
    Attempt measure(Job job, List<Tensor> inputs, Call call) {
        return measure(inputs, call, cpu -> registry.dispatches().attempt(cpu, job, call, clocks.nanos()));
    }

    /** The same, for a result that no caller will get. */
    Attempt measureUnobserved(Job job, List<Tensor> inputs, Call call) {
        return measure(inputs, call, cpu -> new Attempt(cpu, job, call, clocks.nanos()));
    }

    private Attempt measure(List<Tensor> inputs, Call call, Step<Attempt> start) {
        return leased(call, cpu -> start.on(cpu).run(inputs).remember());
    }
}
