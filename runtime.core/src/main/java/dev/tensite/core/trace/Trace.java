package dev.tensite.core.trace;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Application;
import dev.tensite.core.graph.Cut;
import dev.tensite.core.graph.Graph;
import dev.tensite.core.graph.Literal;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.Symbol;
import dev.tensite.core.graph.TypeRules;
import dev.tensite.core.graph.Work;
import dev.tensite.program.Concat;
import dev.tensite.program.Constant;
import dev.tensite.program.Iota;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Records the operations of one {@link ModelFunction} for one set of input types. Used by one thread. */
public final class Trace {
    /** The most values in one trace, after functions are inlined and operators lowered. */
    public static final int MAX_VALUES = 4_000_000;

    private final Breaks breaks;
    private final Deque<Supplier<? extends Collection<Term>>> liveTerms = new ArrayDeque<>();
    private WeightScope scope;
    private String label = "expression";
    private boolean onWeights;
    private int loopDepth;
    private int symbols;
    private int inputs;

    public Trace(WeightScope scope, Breaks breaks) {
        this.scope = scope;
        this.breaks = breaks;
    }

    /** Traces a function that reads no computed value into one program. */
    public static Graph program(WeightScope scope, List<TensorType> inputTypes, ModelFunction function) {
        Trace trace = new Trace(scope, Breaks.NONE);
        List<Term> inputs = inputTypes.stream().map(trace::input).toList();
        List<Term> outputs = function.trace(trace, inputs);
        return Graph.of(symbolsOf(inputs), Cut.of(symbolsOf(outputs), _ -> false), fingerprint(outputs));
    }

    /** The fingerprint of the program that computes these terms. */
    public static long fingerprint(List<Term> outputs) {
        return Structure.ofAll(outputs);
    }

    public static List<Symbol> symbolsOf(List<Term> terms) {
        Symbol[] symbols = new Symbol[terms.size()];
        for (int i = 0; i < symbols.length; i++) {
            symbols[i] = terms.get(i).symbol();
        }
        return List.of(symbols);
    }

    public WeightScope scope() {
        return scope;
    }

    /** Names the place in the user's model that the next operations come from. */
    public void label(String place) {
        label = place;
    }

    public String label() {
        return label;
    }

    /** A value that comes from outside the programs. */
    public Term input(TensorType type) {
        return leaf(type, 0, Structure.mix(Structure.leaf("input", type), inputs++));
    }

    /** A constant of this program alone. Weights come from the {@link WeightScope}. */
    public Term constant(Tensor value) {
        return constant(new Literal(value));
    }

    public Term constant(Constant value) {
        Symbol symbol = new Symbol(nextIds(1), value.type(), 0, null);
        symbol.settle(value);
        return Term.fixed(this, symbol);
    }

    /** A scalar, converted as by {@link Tensor#cast}. */
    public Term scalar(ElementType type, double value) {
        return constant(
                type == ElementType.FLOAT32
                        ? Tensor.scalar((float) value)
                        : Tensor.scalar(value).cast(type));
    }

    /** An int64 vector. */
    public Term longs(long... values) {
        return constant(Tensor.of(values));
    }

    /** The int64 vector 0, 1, ... */
    public Term iota(int count) {
        return apply(new Iota(count));
    }

    public Term concat(int axis, List<Term> parts) {
        if (parts.isEmpty()) {
            throw new BadRequestException("concat needs at least one operand");
        }
        return apply(new Concat(Shapes.axis(axis, parts.getFirst().rank())), parts);
    }

    public Term apply(Operation operation, Term... operands) {
        return apply(operation, List.of(operands));
    }

    /**
     * Emits a primitive or a composite, or folds it.
     *
     * @throws BadRequestException if the operands do not fit; the front end adds the place
     */
    public Term apply(Operation operation, List<Term> operands) {
        return apply(operation, operands, Structure.attributes(operation));
    }

    Term apply(Operation operation, List<Term> operands, long attributes) {
        TensorType[] operandTypes = new TensorType[operands.size()];
        boolean fixed = true;
        boolean allConstant = true;
        for (int i = 0; i < operandTypes.length; i++) {
            Term operand = own(operands.get(i));
            operandTypes[i] = operand.type();
            fixed &= operand.isFixed();
            allConstant &= operand.symbol().constant() != null;
        }
        List<TensorType> types = List.of(operandTypes);
        Symbol result;
        if (operation instanceof Composite composite) {
            TensorType type = composite.resultType(types);
            result = allConstant
                    ? composite.decompose(operands).symbol()
                    : emit(operation, symbolsOf(operands), type, composite.work(types, type));
        } else {
            TensorType type = TypeRules.resultOf(operation, types);
            result = primitive(operation, operands, type, Work.of(operation, types, type), allConstant);
        }
        return fixed
                ? Term.fixed(this, result)
                : new Term(this, result, Structure.of(attributes, result.type(), operands));
    }

    private Symbol primitive(
            Operation operation, List<Term> operands, TensorType type, long work, boolean allConstant) {
        List<Symbol> symbols = symbolsOf(operands);
        if (Shortcuts.isIdentity(operation, symbols, type)) {
            return symbols.getFirst();
        }
        if (type.size() == 0) {
            return constant(Tensor.zeros(type)).symbol();
        }
        Constant folded = allConstant
                ? new Folding(operation, constantsOf(symbols), type, label).fold(scope, onWeights, work)
                : null;
        if (folded != null) {
            return constant(folded).symbol();
        }
        Shortcuts.Merged merged = Shortcuts.merge(operation, symbols);
        return merged.isIdentity(type)
                ? merged.operands().getFirst()
                : emit(merged.operation(), merged.operands(), type, work);
    }

    private static List<Constant> constantsOf(List<Symbol> symbols) {
        Constant[] constants = new Constant[symbols.size()];
        for (int i = 0; i < constants.length; i++) {
            constants[i] = Objects.requireNonNull(symbols.get(i).constant());
        }
        return List.of(constants);
    }

    /**
     * Emits a node of an existing program on operands of unchanged types, skipping the checks and the folding that it
     * has been through. It adds nothing to the fingerprint or the work, which a rewritten program inherits.
     */
    public Term copy(Node node, List<Term> operands) {
        return new Term(
                this, emit(node.operation(), symbolsOf(operands), node.output().type(), 0), 0);
    }

    /** Emits a loop whose body is already a program. */
    public List<Term> applyLoop(Loop loop, List<Term> operands) {
        List<TensorType> types = new ArrayList<>();
        for (Value output : loop.body().outputs()) {
            TensorType type = output.type();
            types.add(
                    types.size() < loop.carried()
                            ? type
                            : TensorType.of(type.elementType(), Shapes.splice(type.shape(), 0, 0, loop.trips())));
        }
        if (types.isEmpty()) {
            return List.of();
        }
        List<Term> results = new ArrayList<>();
        List<Symbol> arguments = symbolsOf(operands);
        Application application = new Application(
                loop, arguments, nextIds(types.size()), types, label, Work.of(loop, List.of(), types.getFirst()));
        for (TensorType type : types) {
            Symbol result =
                    new Symbol(application.firstResult() + results.size(), type, depthOf(arguments), application);
            long attributes = Structure.mix(Structure.attributes(loop), results.size());
            results.add(new Term(this, result, Structure.of(attributes, result.type(), operands)));
        }
        return results;
    }

    /**
     * Emits a counted loop, tracing the body once.
     *
     * @param sliced tensors {@code [trips, ...]} of which each trip gets one slice
     * @return the last carried values and the stacked ones; empty if the loop cannot be one program, because a carried
     *     value changes its type or shape or the body reads a value that varies by trip. Drive it from the host then.
     */
    public Optional<List<Term>> loop(int trips, List<Term> carried, List<Term> sliced, boolean reverse, LoopBody body) {
        String place = label;
        loopDepth++;
        try {
            return new LoopTracing(this, loopDepth).trace(trips, carried, sliced, reverse, body);
        } finally {
            loopDepth--;
            label = place;
        }
    }

    /**
     * Returns a term's elements, to decide a shape or a branch. Unless it is constant, the current program ends here
     * and the value joins the key of the next, so read only small tensors that take few values.
     */
    public Tensor read(Term term) {
        Constant constant = own(term).symbol().constant();
        if (constant != null) {
            return constant.tensor();
        }
        LoopTracing.requireInvariant(List.of(term));
        Tensor value = term.size() == 0 ? Tensor.zeros(term.type()) : breaks.read(this, term);
        term.symbol().settle(new Literal(value));
        return value;
    }

    /** Ends the current program, runs Java code on the arguments' values, and goes on with its results. */
    public List<Term> host(List<Term> arguments, HostFunction function) {
        arguments.forEach(this::own);
        LoopTracing.requireInvariant(arguments);
        return breaks.host(this, function, arguments);
    }

    /**
     * Runs steps whose constant operands, and whose attributes, are the same for every input shape. Their results
     * become derived weights whatever the operation: slices, padding and lookups too.
     */
    public <T> T onWeights(Supplier<T> steps) {
        boolean before = onWeights;
        onWeights = true;
        try {
            return steps.get();
        } finally {
            onWeights = before;
        }
    }

    /** Runs steps that belong to another model. */
    public <T> T within(WeightScope other, Supplier<T> steps) {
        WeightScope scopeBefore = scope;
        String labelBefore = label;
        scope = other;
        try {
            return steps.get();
        } finally {
            scope = scopeBefore;
            label = labelBefore;
        }
    }

    /**
     * Runs steps while naming the terms that may still be needed. Should a program end meanwhile, it hands on those
     * that it computes. This only saves work: a term that is left out is computed again.
     */
    public <T> T keeping(Supplier<? extends Collection<Term>> live, Supplier<T> steps) {
        liveTerms.push(live);
        try {
            return steps.get();
        } finally {
            liveTerms.pop();
        }
    }

    /** The terms that are named as still needed. */
    public List<Term> live() {
        List<Term> live = new ArrayList<>();
        liveTerms.forEach(terms -> live.addAll(terms.get()));
        return live;
    }

    /** The id of the next symbol. */
    public int position() {
        return symbols;
    }

    Term leaf(TensorType type, int depth, long structure) {
        return new Term(this, new Symbol(nextIds(1), type, depth, null), structure);
    }

    private Symbol emit(Operation operation, List<Symbol> operands, TensorType type, long work) {
        int id = nextIds(1);
        return new Symbol(
                id, type, depthOf(operands), new Application(operation, operands, id, List.of(type), label, work));
    }

    private static int depthOf(List<Symbol> operands) {
        int depth = 0;
        for (int i = 0; i < operands.size(); i++) {
            depth = Math.max(depth, operands.get(i).loopDepth());
        }
        return depth;
    }

    private int nextIds(int count) {
        if (symbols + count > MAX_VALUES) {
            throw new LimitExceededException("the model lowers to more than " + MAX_VALUES + " values");
        }
        symbols += count;
        return symbols - count;
    }

    /** Returns the term after checking that it belongs here. */
    @SuppressWarnings("ReferenceEquality")
    public Term own(Term term) {
        if (term.trace() != this) {
            throw new BadRequestException("an expression was kept from another run of a formula's lambda");
        }
        return term;
    }
}
