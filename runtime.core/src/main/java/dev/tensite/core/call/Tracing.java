package dev.tensite.core.call;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Application;
import dev.tensite.core.graph.Cut;
import dev.tensite.core.graph.Graph;
import dev.tensite.core.graph.Symbol;
import dev.tensite.core.sites.Job;
import dev.tensite.core.trace.Breaks;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.program.Ints;
import dev.tensite.program.Reshape;
import dev.tensite.program.View;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Traces a function on behalf of a run that has left the cache. Stages that the run has passed are replayed from their
 * results; each further one is cut, cached and run as the trace reaches it.
 */
final class Tracing implements Breaks {
    private final Runner runner;
    private final Progress progress;
    private final Iterator<Progress.Passed> replay;

    Tracing(Runner runner, Progress progress, List<Progress.Passed> passed) {
        this.runner = runner;
        this.progress = progress;
        this.replay = passed.iterator();
    }

    List<Tensor> finish(ModelFunction function, List<TensorType> inputTypes) {
        Trace trace = new Trace(runner.scope, this);
        List<Term> results =
                function.trace(trace, inputTypes.stream().map(trace::input).toList());
        if (replay.hasNext()) {
            throw notRepeatable();
        }
        Stage last = returning(runner, trace, results, this::isAtHand);
        boolean single = progress.isAtStart();
        List<Tensor> outputs = progress.append(last);
        if (single && last.job != null) {
            runner.foresight.traced(
                    function, inputTypes, last.job.program().nodes().size());
        }
        return outputs;
    }

    /** The stage that a call would make of a function that is one program. */
    static Stage whole(Runner runner, ModelFunction function, List<TensorType> inputTypes) {
        Trace trace = new Trace(runner.scope, Breaks.NONE);
        List<Term> results =
                function.trace(trace, inputTypes.stream().map(trace::input).toList());
        return returning(runner, trace, results, symbol -> symbol.id() < inputTypes.size());
    }

    /** Even inputs and constants go through a site, which copies what would not outlive the model. */
    private static Stage returning(Runner runner, Trace trace, List<Term> results, Predicate<Symbol> atHand) {
        Cut cut = Cut.of(Trace.symbolsOf(results), atHand);
        return new Stage(
                job(runner, cut, results), slotsOf(cut.frontier()), Ints.of(), new Stage.Return(), trace.position());
    }

    @Override
    public Tensor read(Trace trace, Term term) {
        return end(trace, List.of(term), new Stage.Read(term.symbol().id())).getFirst();
    }

    @Override
    public List<Term> host(Trace trace, HostFunction function, List<Term> arguments) {
        return end(trace, arguments, new Stage.OnHost(function, slotsOf(Trace.symbolsOf(arguments)))).stream()
                .map(result -> trace.input(result.type()))
                .toList();
    }

    private List<Tensor> end(Trace trace, List<Term> needed, Stage.Ending ending) {
        if (replay.hasNext()) {
            Progress.Passed passed = replay.next();
            if (passed.stage().position != trace.position()) {
                throw notRepeatable();
            }
            return passed.given();
        }
        Set<Symbol> targets = new LinkedHashSet<>(Trace.symbolsOf(needed));
        targets.removeIf(this::isAtHand);
        if (targets.isEmpty()) {
            return progress.append(new Stage(null, Ints.of(), Ints.of(), ending, trace.position()));
        }
        targets.addAll(neededLater(trace, Cut.of(List.copyOf(targets), this::isAtHand)));
        Cut cut = Cut.of(List.copyOf(targets), this::isAtHand);
        return progress.append(new Stage(
                job(runner, cut, needed), slotsOf(cut.frontier()), slotsOf(cut.targets()), ending, trace.position()));
    }

    /**
     * What a cut computes on the way that the rest of the trace may want. Of a view that is its source, since later
     * views of it read the source directly.
     */
    private List<Symbol> neededLater(Trace trace, Cut cut) {
        BitSet computed = new BitSet();
        for (Application application : cut.applications()) {
            computed.set(
                    application.firstResult(),
                    application.firstResult() + application.resultTypes().size());
        }
        Cut rest = Cut.of(
                Trace.symbolsOf(trace.live()),
                symbol -> !isView(symbol) && (isAtHand(symbol) || computed.get(symbol.id())));
        return rest.frontier().stream()
                .filter(symbol -> computed.get(symbol.id()) && !isAtHand(symbol))
                .toList();
    }

    private static boolean isView(Symbol symbol) {
        Application producer = symbol.producer();
        return producer != null && (producer.operation() instanceof View || producer.operation() instanceof Reshape);
    }

    private boolean isAtHand(Symbol symbol) {
        return progress.has(symbol.id());
    }

    private static Job job(Runner runner, Cut cut, List<Term> purpose) {
        return runner.job(Graph.of(cut.frontier(), cut, Trace.fingerprint(purpose)));
    }

    private static Ints slotsOf(List<Symbol> symbols) {
        return Ints.of(symbols.stream().mapToInt(Symbol::id).toArray());
    }

    private static BadRequestException notRepeatable() {
        return new BadRequestException(
                "the model traced differently for the same input shapes; a formula must depend on nothing that changes");
    }
}
