package dev.tensite.core.call;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.Owner;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Program;
import dev.tensite.site.PrepareOptions;
import java.util.List;

/** Runs the functions of one model. Thread-safe. */
public final class Runner {
    final WeightScope scope;
    final Dispatcher dispatcher;
    final PrepareOptions options;
    final Owner owner;
    final StageCache stages;

    public Runner(WeightScope scope, Owner owner, Dispatcher dispatcher, PrepareOptions options) {
        this(scope, owner, dispatcher, options, StageCache.MAX_NODES);
    }

    Runner(WeightScope scope, Owner owner, Dispatcher dispatcher, PrepareOptions options, int maxNodes) {
        this.scope = scope;
        this.owner = owner;
        this.dispatcher = dispatcher;
        this.options = options;
        this.stages = new StageCache(maxNodes);
    }

    /** Runs a function, whose programs are cached under its {@code equals} and the input types. */
    public List<Tensor> run(ModelFunction function, List<Tensor> inputs, Call call) {
        return new Progress(this, function, inputs, call).run();
    }

    /** Traces and prepares a function that is one program, and drops the result. Returns its number of nodes. */
    public int rehearse(ModelFunction function, List<TensorType> inputTypes) {
        Job job = job(Trace.program(scope, inputTypes, function));
        try {
            dispatcher.prepareOnHost(job);
            return job.program().nodes().size();
        } finally {
            job.holds().release();
        }
    }

    /** Makes a job, which the caller holds. */
    Job job(Program program) {
        return new Job(program, options, dispatcher.registry(), owner, scope.name(), dispatcher.site());
    }

    /** Drops every program and closes its executables. */
    public void clear() {
        stages.clear();
    }
}
