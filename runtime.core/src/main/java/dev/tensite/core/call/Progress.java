package dev.tensite.core.call;

import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Job;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.program.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One run of a function: follows cached stages as far as they go, and keeps what they computed. */
final class Progress implements HostFunction.Host {
    private final Runner runner;
    private final ModelFunction function;
    private final List<Tensor> inputs;
    private final Call call;

    /** The slots after the inputs. */
    private final Map<Integer, Tensor> computed = new HashMap<>();

    private final List<Passed> passed = new ArrayList<>();
    private StageCache.Key next;

    /** A stage that has run, and the tensors that its ending gave to the trace. */
    record Passed(Stage stage, List<Tensor> given) {}

    Progress(Runner runner, ModelFunction function, List<Tensor> inputs, Call call) {
        this.runner = runner;
        this.function = function;
        this.inputs = inputs;
        this.call = call;
        this.next = new StageCache.Key(function, typesOf(inputs));
    }

    List<Tensor> run() {
        while (true) {
            Stage stage = runner.stages.acquire(next);
            if (stage == null) {
                call.checkpoint();
                return new Tracing(runner, this, List.copyOf(passed)).finish(function, typesOf(inputs));
            }
            List<Tensor> given = perform(stage);
            if (stage.ending instanceof Stage.Return) {
                return given;
            }
        }
    }

    /** Caches a stage that was just traced as the next one, and performs it. */
    List<Tensor> append(Stage fresh) {
        List<Tensor> given = perform(runner.stages.add(next, fresh));
        runner.scope.settle();
        return given;
    }

    boolean isAtStart() {
        return passed.isEmpty();
    }

    boolean has(int slot) {
        return slot < inputs.size() || computed.containsKey(slot);
    }

    /** Runs a stage that is held, and its ending; returns the tensors that the ending gives. */
    private List<Tensor> perform(Stage stage) {
        List<Tensor> outputs;
        try {
            outputs = stage.job == null ? List.of() : run(stage.job, slots(stage.inputs));
        } finally {
            stage.release();
        }
        for (int i = 0; i < stage.outputs.size(); i++) {
            computed.put(stage.outputs.get(i), outputs.get(i));
        }
        return switch (stage.ending) {
            case Stage.Return _ -> outputs;
            case Stage.Read read -> pass(stage, List.of(slot(read.slot())), slot(read.slot()));
            case Stage.OnHost host -> {
                List<Tensor> results = List.copyOf(host.function().apply(this, slots(host.arguments())));
                for (int i = 0; i < results.size(); i++) {
                    computed.put(stage.position + i, results.get(i));
                }
                yield pass(stage, results, typesOf(results));
            }
        };
    }

    private List<Tensor> run(Job job, List<Tensor> given) {
        List<Tensor> outputs = runner.dispatcher.run(job, given, call);
        job.offerSample(given);
        return outputs;
    }

    private List<Tensor> pass(Stage stage, List<Tensor> given, Object selector) {
        passed.add(new Passed(stage, given));
        next = new StageCache.Key(stage, selector);
        return given;
    }

    private Tensor slot(int slot) {
        return slot < inputs.size() ? inputs.get(slot) : Objects.requireNonNull(computed.get(slot), "an empty slot");
    }

    private List<Tensor> slots(Ints slots) {
        Tensor[] tensors = new Tensor[slots.size()];
        for (int i = 0; i < tensors.length; i++) {
            tensors[i] = slot(slots.get(i));
        }
        return List.of(tensors);
    }

    private static List<TensorType> typesOf(List<Tensor> tensors) {
        TensorType[] types = new TensorType[tensors.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = tensors.get(i).type();
        }
        return List.of(types);
    }

    @Override
    public List<Tensor> call(ModelFunction inner, List<Tensor> arguments) {
        return runner.run(inner, arguments, call);
    }

    @Override
    public void checkpoint() {
        call.checkpoint();
    }

    @Override
    public void checkMemory(long bytes) {
        long limit = runner.options.maxCallBytes();
        if (bytes > limit) {
            throw new LimitExceededException("the call needs " + Math.ceilDiv(bytes, 1 << 20)
                    + " MiB, above the limit of " + (limit >> 20) + " MiB; use smaller inputs or raise call_memory_mb");
        }
    }
}
