package dev.tensite.testkit;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Cut;
import dev.tensite.core.graph.Graph;
import dev.tensite.core.trace.Breaks;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Gives a case its inputs and constants as it asks for them, and keeps two sets of values for the inputs. */
final class Operands {
    static final String LABEL = "the node under test";

    /** The ways in which a site can be given a weight. */
    enum Kind {
        WEIGHT,
        LITERAL,
        INPUT
    }

    private final WeightScope scope;
    private final SplittableRandom random;
    private final Trace trace;
    private final List<Term> inputs = new ArrayList<>();
    private final List<Tensor> first = new ArrayList<>();
    private final List<Tensor> second = new ArrayList<>();
    private final List<Tensor> constants = new ArrayList<>();

    Operands(WeightScope scope, long seed) {
        this.scope = scope;
        random = new SplittableRandom(seed);
        trace = new Trace(scope, Breaks.NONE);
        trace.label(LABEL);
    }

    Trace trace() {
        return trace;
    }

    Term input(Tensor inFirstRun, Tensor inSecondRun) {
        first.add(inFirstRun);
        second.add(inSecondRun);
        inputs.add(trace.input(inFirstRun.type()));
        return inputs.getLast();
    }

    Term input(ElementType type, Fill fill, int... shape) {
        return input(draw(type, fill, shape), draw(type, fill, shape));
    }

    /** A float32 input of order 1. */
    Term input(int... shape) {
        return input(ElementType.FLOAT32, Fill.UNIT, shape);
    }

    /** A float32 weight of order 1. */
    Term weight(int... shape) {
        return weight(ElementType.FLOAT32, Fill.UNIT, shape);
    }

    Term weight(ElementType type, Fill fill, int... shape) {
        return of(Kind.WEIGHT, type, fill, shape);
    }

    /** A float32 matrix that keeps its product with rows of order 1 at that order. */
    Term matrix(int rows, int columns) {
        return weight(ElementType.FLOAT32, Fill.forSumOf(rows), rows, columns);
    }

    Term of(Kind kind, ElementType type, Fill fill, int... shape) {
        if (kind == Kind.INPUT) {
            return input(type, fill, shape);
        }
        Tensor tensor = draw(type, fill, shape);
        constants.add(tensor);
        return kind == Kind.WEIGHT ? trace.constant(scope.weight(tensor)) : trace.constant(tensor);
    }

    Graph program(List<Term> outputs) {
        Cut cut = Cut.of(Trace.symbolsOf(outputs), _ -> false);
        return Graph.of(Trace.symbolsOf(inputs), cut, Trace.fingerprint(outputs));
    }

    List<Tensor> first() {
        return first;
    }

    List<Tensor> second() {
        return second;
    }

    List<Tensor> constants() {
        return constants;
    }

    private Tensor draw(ElementType type, Fill fill, int[] shape) {
        return fill.draw(TensorType.of(type, shape), random);
    }
}
