package dev.tensite.core.model;

import dev.tensite.BadRequestException;
import dev.tensite.Expr;
import dev.tensite.Operand;
import dev.tensite.Port;
import dev.tensite.Result;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.core.call.Runner;
import dev.tensite.core.expr.TracedExpr;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Holds;
import dev.tensite.core.sites.KernelObserver;
import dev.tensite.core.sites.Owner;
import dev.tensite.core.sites.Router;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.site.PrepareOptions;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A definition with its programs. It is freed when it is closed and no call or formula holds it any more. */
final class LoadedModel implements ObservableModel {
    private final ModelDefinition definition;
    private final WeightScope scope;
    private final Dispatcher dispatcher;
    private final Runner runner;
    private final Signature signature;
    private final Entry usual;
    private final Holds holds;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Creates a model; {@code afterFreeing} runs once no site uses its weights any more. */
    LoadedModel(
            ModelDefinition definition,
            WeightScope scope,
            Dispatcher dispatcher,
            PrepareOptions options,
            Consumer<LoadedModel> afterFreeing) {
        this.definition = definition;
        this.scope = scope;
        this.dispatcher = dispatcher;
        // A trial run, or a device call that its caller gave up, may hold a job for longer than any call does.
        Owner weights = new Owner(() -> {
            dispatcher.registry().release(scope);
            afterFreeing.accept(this);
        });
        this.runner = new Runner(scope, weights, dispatcher, options);
        this.signature = new Signature(definition.inputs(), definition.outputs());
        this.usual = new Entry(definition, signature, signature.requiredNames(), signature.outputNames());
        this.holds = new Holds(() -> {
            runner.close();
            weights.holds().release();
        });
    }

    @Override
    public String name() {
        return scope.name();
    }

    @Override
    public List<Port> inputs() {
        return definition.inputs();
    }

    @Override
    public List<Port> outputs() {
        return definition.outputs();
    }

    @Override
    public Map<String, String> metadata() {
        return definition.metadata();
    }

    @Override
    public Result run(Tensor... inputs) {
        requireOpen();
        return run(signature.named(inputs));
    }

    @Override
    public Result run(Map<String, Tensor> inputs, RunOptions options) {
        return perform(inputs, options, null, null);
    }

    @Override
    public Result run(Map<String, Tensor> inputs, RunOptions options, KernelObserver observer) {
        return perform(inputs, options, observer, null);
    }

    @Override
    public void runThrough(Map<String, Tensor> inputs, Router router) {
        perform(inputs, RunOptions.defaults(), null, router);
    }

    private Result perform(
            Map<String, Tensor> inputs,
            RunOptions options,
            @Nullable KernelObserver observer,
            @Nullable Router router) {
        requireOpen();
        Call call = new Call(options.deadline().orElse(null), observer).divertedTo(router);
        Entry entry = usual;
        List<Tensor> tensors = options.outputs().isEmpty() ? usual.pick(inputs) : null;
        if (tensors == null) {
            signature.checkOutputs(options.outputs());
            List<String> wanted = options.outputs().isEmpty() ? usual.outputs() : options.outputs();
            entry = new Entry(definition, signature, signature.order(inputs), wanted);
            tensors = entry.inputs().stream().map(inputs::get).toList();
        }
        if (!holds.acquire()) {
            throw isClosed();
        }
        try {
            List<Tensor> outputs = runner.run(entry, tensors, call);
            return new Outputs(entry.outputs(), outputs, call.route());
        } finally {
            holds.release();
        }
    }

    @Override
    public Map<String, Expr> call(Map<String, ? extends Operand> inputs) {
        List<String> names = signature.order(inputs);
        TracedExpr caller = inputs.values().stream()
                .filter(TracedExpr.class::isInstance)
                .map(TracedExpr.class::cast)
                .findAny()
                .orElseThrow(() -> new BadRequestException(
                        "call needs an expression among its inputs; use run for tensors alone"));
        if (!caller.callees().hold(holds, dispatcher.registry())) {
            throw isClosed();
        }
        List<Term> terms = names.stream()
                .map(name -> caller.termOf(Objects.requireNonNull(inputs.get(name))))
                .toList();
        Trace trace = caller.term().trace();
        Entry entry = new Entry(definition, signature, names, usual.outputs());
        List<Term> results = trace.within(scope, () -> entry.trace(trace, terms));
        Map<String, Expr> outputs = new LinkedHashMap<>();
        for (int i = 0; i < results.size(); i++) {
            outputs.put(entry.outputs().get(i), caller.with(results.get(i)));
        }
        return Collections.unmodifiableMap(outputs);
    }

    @Override
    public boolean awaitWarm(Duration timeout) throws InterruptedException {
        return dispatcher.awaitWarm(timeout);
    }

    @Override
    public String site() {
        return dispatcher.site();
    }

    boolean isOpen() {
        return !closed.get();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            holds.release();
        }
    }

    /** Comes first in a call: once the framework has stopped, this bundle can load no further class. */
    private void requireOpen() {
        if (closed.get()) {
            throw isClosed();
        }
    }

    private BadRequestException isClosed() {
        return new BadRequestException("model \"" + name() + "\" is closed");
    }

    @Override
    public String toString() {
        return name();
    }
}
