package dev.tensite.core.trace;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Application;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.Symbol;
import dev.tensite.program.Constant;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import dev.tensite.program.Gather;
import dev.tensite.program.Ints;
import dev.tensite.program.MatMul;
import dev.tensite.program.Operation;
import dev.tensite.program.Pad;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.Scan;
import dev.tensite.program.Sort;
import dev.tensite.program.View;
import dev.tensite.program.WrapIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A tensor in a trace, with the vocabulary that front ends lower to. Axes may count from the end. A plain number takes
 * the term's element type. Operands that do not fit throw {@link BadRequestException}.
 */
public final class Term {
    private final Trace trace;
    private final Symbol symbol;
    private final long structure;
    private final boolean fixed;

    Term(Trace trace, Symbol symbol, long structure) {
        this(trace, symbol, structure, false);
    }

    private Term(Trace trace, Symbol symbol, long structure, boolean fixed) {
        this.trace = trace;
        this.symbol = symbol;
        this.structure = structure;
        this.fixed = fixed;
    }

    /** A term that depends on no input's elements. It hashes as a constant, whether or not it was folded. */
    static Term fixed(Trace trace, Symbol symbol) {
        return new Term(trace, symbol, Structure.leaf("constant", symbol.type()), true);
    }

    long structure() {
        return structure;
    }

    /** Whether this depends on no input's elements. */
    public boolean isFixed() {
        return fixed;
    }

    public Trace trace() {
        return trace;
    }

    public Symbol symbol() {
        return symbol;
    }

    public Optional<Constant> constant() {
        return Optional.ofNullable(symbol.constant());
    }

    public TensorType type() {
        return symbol.type();
    }

    public ElementType elementType() {
        return type().elementType();
    }

    public int[] shape() {
        return type().shape();
    }

    public int rank() {
        return type().rank();
    }

    public int extent(int axis) {
        return type().extent(axis(axis));
    }

    public int size() {
        return (int) type().size();
    }

    /** A scalar of this term's element type. */
    public Term scalar(double value) {
        return trace.scalar(elementType(), value);
    }

    public Term map(Unary function) {
        return trace.apply(function, this);
    }

    public Term zip(Binary function, Term other) {
        return trace.apply(function, this, other);
    }

    public Term neg() {
        return map(Unary.NEG);
    }

    public Term abs() {
        return map(Unary.ABS);
    }

    public Term sqrt() {
        return map(Unary.SQRT);
    }

    public Term exp() {
        return map(Unary.EXP);
    }

    public Term log() {
        return map(Unary.LOG);
    }

    public Term tanh() {
        return map(Unary.TANH);
    }

    public Term sigmoid() {
        return map(Unary.SIGMOID);
    }

    public Term not() {
        return map(Unary.NOT);
    }

    public Term add(Term other) {
        return zip(Binary.ADD, other);
    }

    public Term add(double number) {
        return add(scalar(number));
    }

    public Term sub(Term other) {
        return zip(Binary.SUB, other);
    }

    public Term sub(double number) {
        return sub(scalar(number));
    }

    public Term mul(Term other) {
        return zip(Binary.MUL, other);
    }

    public Term mul(double number) {
        return mul(scalar(number));
    }

    public Term div(Term other) {
        return zip(Binary.DIV, other);
    }

    public Term div(double number) {
        return div(scalar(number));
    }

    public Term min(Term other) {
        return zip(Binary.MIN, other);
    }

    public Term min(double number) {
        return min(scalar(number));
    }

    public Term max(Term other) {
        return zip(Binary.MAX, other);
    }

    public Term max(double number) {
        return max(scalar(number));
    }

    public Term and(Term other) {
        return zip(Binary.AND, other);
    }

    public Term or(Term other) {
        return zip(Binary.OR, other);
    }

    public Term equalTo(Term other) {
        return trace.apply(Compare.EQUAL, this, other);
    }

    public Term lessThan(Term other) {
        return trace.apply(Compare.LESS, this, other);
    }

    public Term atMost(Term other) {
        return trace.apply(Compare.LESS_EQUAL, this, other);
    }

    /** Chooses by this bool term. */
    public Term select(Term whenTrue, Term whenFalse) {
        return trace.apply(new Elementwise.Select(), this, whenTrue, whenFalse);
    }

    public Term cast(ElementType target) {
        return target == elementType() ? this : trace.apply(new Elementwise.Cast(target), this);
    }

    /** Casts 16-bit floats to float32, so that a sequence of operations rounds only once. */
    public Term widened() {
        return elementType().isFloat() && elementType().byteSize() == 2 ? cast(ElementType.FLOAT32) : this;
    }

    /** Folds the axes and keeps them with extent 1. No axes fold nothing. */
    public Term reduce(Fold fold, int... axes) {
        return trace.apply(new Reduce(fold, Ints.of(Shapes.axes(axes, rank()))), this);
    }

    /** The mean over the axes, which stay with extent 1. Narrow types are summed in a wider one. */
    public Term mean(int... axes) {
        double count = 1;
        for (int axis : axes) {
            count *= extent(axis);
        }
        Term wide = elementType().isInteger() && elementType().byteSize() < 8 ? cast(ElementType.INT64) : widened();
        return wide.reduce(Fold.SUM, axes).div(count).cast(elementType());
    }

    /** The matrix product as in numpy, so either side may be a vector. */
    public Term matmul(Term other) {
        Term left = rank() == 1 ? unsqueeze(0) : this;
        Term right = other.rank() == 1 ? other.unsqueeze(1) : other;
        Term product = trace.apply(new MatMul(), left, right);
        product = rank() == 1 ? product.squeeze(-2) : product;
        return other.rank() == 1 ? product.squeeze(-1) : product;
    }

    /** One extent may be -1, and is then inferred. */
    public Term reshape(int... shape) {
        int[] extents = shape.clone();
        for (int axis = 0; axis < extents.length; axis++) {
            if (extents[axis] == -1) {
                extents[axis] = 1;
                long others = Arrays.stream(extents).anyMatch(extent -> extent < 0)
                        ? 0
                        : TensorType.of(elementType(), extents).size();
                if (others == 0 || size() % others != 0) {
                    throw new BadRequestException("cannot reshape " + type() + " to " + Shapes.text(shape));
                }
                extents[axis] = (int) (size() / others);
            }
        }
        return trace.apply(new Reshape(Ints.of(extents)), this);
    }

    /** Inserts an axis of extent 1, so that it has the given position in the result. */
    public Term unsqueeze(int axis) {
        int position = Shapes.axis(axis, rank() + 1);
        return reshape(Shapes.splice(shape(), position, position, 1));
    }

    /** Drops axes of extent 1. No axes drop nothing. */
    public Term squeeze(int... axes) {
        int[] shape = shape();
        int[] sorted = Shapes.axes(axes, rank());
        for (int i = sorted.length - 1; i >= 0; i--) {
            if (shape[sorted[i]] != 1) {
                throw new BadRequestException(
                        "cannot drop axis " + sorted[i] + " of " + type() + ": its extent is not 1");
            }
            shape = Shapes.splice(shape, sorted[i], sorted[i] + 1);
        }
        return reshape(shape);
    }

    /** Axis {@code i} of the result is axis {@code order[i]} of this. */
    public Term transpose(int... order) {
        return restride(Structure.attributes("transpose", order), view -> Views.transpose(view, order));
    }

    /** Moves one axis and keeps the order of the others. */
    public Term moveAxis(int from, int to) {
        int[] others = Shapes.splice(Shapes.range(0, rank()), axis(from), axis(from) + 1);
        return transpose(Shapes.splice(others, axis(to), axis(to), axis(from)));
    }

    /** Keeps positions {@code from} up to {@code to}, which must lie in the axis. */
    public Term slice(int axis, int from, int to) {
        return stride(axis, from, to - from, 1);
    }

    /** Keeps {@code count} positions from {@code start} on, {@code step} apart. All must lie in the axis. */
    public Term stride(int axis, int start, int count, int step) {
        return restride(
                Structure.attributes("slice", axis(axis), Integer.signum(step)),
                view -> Views.slice(view, axis(axis), start, count, step));
    }

    public Term reverse(int axis) {
        return stride(axis, extent(axis) - 1, extent(axis), -1);
    }

    public Term broadcastTo(int... shape) {
        return restride(Structure.attributes("broadcast"), view -> Views.broadcast(view, shape));
    }

    /** Any strided view of this term's dense elements; see {@link View}. */
    public Term view(int[] shape, int offset, int[] strides) {
        return viewOf(this, new View(Ints.of(shape), offset, Ints.of(strides)), Structure.attributes("view"));
    }

    public Term pad(int[] before, int[] after, Term fill) {
        return trace.apply(new Pad(Ints.of(before), Ints.of(after)), this, fill);
    }

    /** Takes slices at indices of any integer type; see {@link Gather}. */
    public Term gather(int axis, Term indices) {
        return trace.apply(new Gather(axis(axis)), this, indices.asIndices());
    }

    /** Checks indices of any integer type, and counts negative ones from the end; see {@link WrapIndex}. */
    public Term wrapIndex(int extent) {
        return trace.apply(new WrapIndex(extent), asIndices());
    }

    /** The int64 positions of the first elements in sorted order; see {@link Sort}. */
    public Term argSort(int axis, boolean descending, int count) {
        return trace.apply(new Sort(axis(axis), descending, count), this);
    }

    public Term scan(Fold fold, int axis) {
        return trace.apply(new Scan(fold, axis(axis)), this);
    }

    private Term asIndices() {
        return elementType().isInteger() ? cast(ElementType.INT64) : this;
    }

    /** Applies a change to the view that this term already is, so that a row of views reads its source once. */
    private Term restride(long attributes, UnaryOperator<View> change) {
        Application producer = symbol.producer();
        if (producer != null && producer.operation() instanceof View view) {
            return viewOf(
                    new Term(trace, producer.operands().getFirst(), structure, fixed), change.apply(view), attributes);
        }
        return viewOf(this, change.apply(Views.whole(shape())), attributes);
    }

    private Term viewOf(Term source, View view, long attributes) {
        Operation operation = Views.isDense(view, source.size()) ? new Reshape(view.shape()) : view;
        return trace.apply(operation, List.of(source), attributes);
    }

    private int axis(int axis) {
        return Shapes.axis(axis, rank());
    }

    @Override
    public String toString() {
        return type().toString();
    }
}
