package dev.tensite.core.call;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.Owner;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Program;
import dev.tensite.site.PrepareOptions;
import java.util.List;
import java.util.Objects;

/** Runs the functions of one model. Thread-safe. */
public final class Runner {
    final WeightScope scope;
    final Dispatcher dispatcher;
    final PrepareOptions options;
    final Owner owner;
    final StageCache stages;
    final Foresight foresight;
    private volatile boolean closed;

    public Runner(WeightScope scope, Owner owner, Dispatcher dispatcher, PrepareOptions options) {
        this(scope, owner, dispatcher, options, StageCache.MAX_NODES);
    }

    Runner(WeightScope scope, Owner owner, Dispatcher dispatcher, PrepareOptions options, int maxNodes) {
        this.scope = scope;
        this.owner = owner;
        this.dispatcher = dispatcher;
        this.options = options;
        this.stages = new StageCache(maxNodes);
        this.foresight = new Foresight(this, Math.min(Foresight.MAX_NODES, maxNodes / 2));
    }

    /** Runs a function, whose programs are cached under its {@code equals} and the input types. */
    public List<Tensor> run(ModelFunction function, List<Tensor> inputs, Call call) {
        return new Progress(this, function, inputs, call).run();
    }

    /** Caches and prepares a function that is one program, without a call. Returns the room that has taken in the cache. */
    long prepare(ModelFunction function, List<TensorType> inputTypes) {
        StageCache.Key key = new StageCache.Key(function, inputTypes);
        if (stages.has(key) || !owner.holds().acquire()) {
            return 0;
        }
        try {
            Stage stage = stages.add(key, Tracing.whole(this, function, inputTypes));
            try {
                dispatcher.prepareOnHost(Objects.requireNonNull(stage.job));
                scope.settle();
                return StageCache.weight(key, stage);
            } finally {
                stage.release();
            }
        } finally {
            // No call has kept the model open meanwhile.
            if (closed) {
                stages.clear();
            }
            owner.holds().release();
        }
    }

    /** Makes a job, which the caller holds. */
    Job job(Program program) {
        return new Job(program, options, dispatcher.registry(), owner, scope.name(), dispatcher.site());
    }

    /** Drops every program and closes its executables, once no call can come any more. */
    public void close() {
        closed = true;
        foresight.stop();
        stages.clear();
    }
}
