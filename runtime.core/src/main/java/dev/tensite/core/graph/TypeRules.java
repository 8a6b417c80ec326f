package dev.tensite.core.graph;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.program.Concat;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Bitcast;
import dev.tensite.program.Elementwise.Cast;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Select;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import dev.tensite.program.Gather;
import dev.tensite.program.Ints;
import dev.tensite.program.Iota;
import dev.tensite.program.MatMul;
import dev.tensite.program.Operation;
import dev.tensite.program.Pad;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.Scan;
import dev.tensite.program.Scatter;
import dev.tensite.program.Sort;
import dev.tensite.program.View;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import dev.tensite.program.WrapIndex;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Checks the operands of a primitive and gives the type of its result, so that sites see only sound programs. */
public final class TypeRules {
    private final Operation operation;
    private final List<TensorType> operands;

    private TypeRules(Operation operation, List<TensorType> operands) {
        this.operation = operation;
        this.operands = operands;
    }

    /** Covers every primitive but the loop, whose types come from its body. */
    public static TensorType resultOf(Operation operation, List<TensorType> operands) {
        return new TypeRules(operation, operands).result();
    }

    private TensorType result() {
        return switch (operation) {
            case Unary unary -> unary(unary);
            case Binary binary -> broadcast(binary(binary));
            case Compare _ -> {
                common(0);
                yield broadcast(ElementType.BOOL);
            }
            case Select _ -> {
                require(first().elementType() == ElementType.BOOL, "needs a bool condition");
                yield broadcast(common(1));
            }
            case Cast cast -> first().with(cast.target());
            case Bitcast bitcast -> bitcast(bitcast.target());
            case Iota iota -> TensorType.of(ElementType.INT64, iota.count());
            case Reduce reduce -> reduce(reduce);
            case MatMul _ -> matMul();
            case Conv conv -> conv(conv);
            case WindowReduce reduce -> {
                folding(reduce.fold());
                yield shaped(positions(reduce.window(), 0));
            }
            case View view -> view(view);
            case Reshape reshape -> reshape(reshape.shape().toArray());
            case Concat concat -> concat(concat.axis());
            case Pad pad -> pad(pad);
            case WrapIndex _ -> indices(0);
            case Gather gather ->
                shaped(Shapes.splice(
                        first().shape(),
                        gather.axis(),
                        gather.axis() + 1,
                        indices(1).shape()));
            case Scatter scatter -> scatter(scatter);
            case Sort sort -> sort(sort);
            case Scan scan -> folding(scan.fold());
            default -> throw new IllegalArgumentException("no type rule for " + operation.id());
        };
    }

    private TensorType unary(Unary unary) {
        ElementType type = first().elementType();
        switch (unary) {
            case NEG, ABS -> require(type != ElementType.BOOL, "needs numbers");
            case NOT -> require(!type.isFloat(), "needs bool or integers");
            default -> require(type.isFloat(), "needs floats");
        }
        return first();
    }

    private ElementType binary(Binary binary) {
        ElementType type = common(0);
        switch (binary) {
            case MIN, MAX -> {}
            case AND, OR, XOR -> require(!type.isFloat(), "needs bool or integers");
            case SHIFT_LEFT, SHIFT_RIGHT -> require(type.isInteger(), "needs integers");
            default -> numbers();
        }
        return type;
    }

    private TensorType bitcast(ElementType target) {
        require(numbers().byteSize() == target.byteSize() && target != ElementType.BOOL, "cannot give " + target);
        return first().with(target);
    }

    private TensorType broadcast(ElementType type) {
        TensorType widest = first();
        for (TensorType operand : operands) {
            if (!Shapes.fitsInto(operand, widest)) {
                widest = TensorType.of(type, Shapes.broadcast(widest.shape(), operand.shape()));
            }
        }
        return widest.with(type);
    }

    private TensorType reduce(Reduce reduce) {
        int[] shape = folding(reduce.fold()).shape();
        for (int axis : reduce.axes().toArray()) {
            shape[axis] = 1;
        }
        return shaped(shape);
    }

    private TensorType matMul() {
        numbers();
        int[] left = first().shape();
        int[] right = operands.get(1).shape();
        require(left.length >= 2 && right.length >= 2, "needs matrices");
        require(
                left[left.length - 1] == right[right.length - 2],
                "needs as many columns on the left as rows on the right");
        int[] batch = Shapes.broadcast(Arrays.copyOf(left, left.length - 2), Arrays.copyOf(right, right.length - 2));
        return shaped(Shapes.splice(batch, batch.length, batch.length, left[left.length - 2], right[right.length - 1]));
    }

    private TensorType conv(Conv conv) {
        numbers();
        TensorType weights = operands.get(1);
        require(first().rank() >= 3 && weights.rank() == first().rank(), "needs two operands of one rank, at least 3");
        int groups = conv.groups();
        require(
                groups > 0 && weights.extent(0) % groups == 0 && first().extent(1) == (long) weights.extent(1) * groups,
                "has channels that do not fit the weights in " + groups + " group(s)");
        require(
                conv.window().size().equals(Ints.of(Shapes.splice(weights.shape(), 0, 2))),
                "has a window that differs from the weights");
        int[] shape = positions(conv.window(), 2);
        shape[1] = weights.extent(0);
        return shaped(shape);
    }

    private int[] positions(Window window, int firstAxis) {
        int[] shape = first().shape();
        int axes = shape.length - firstAxis;
        atLeast(1, axes, window.size(), "window sizes");
        atLeast(1, axes, window.strides(), "strides");
        atLeast(1, axes, window.dilations(), "dilations");
        atLeast(0, axes, window.padBefore(), "pads");
        atLeast(0, axes, window.padAfter(), "pads");
        for (int axis = 0; axis < axes; axis++) {
            int extent = shape[firstAxis + axis];
            Shapes.extent((long) extent
                    + window.padBefore().get(axis)
                    + window.padAfter().get(axis));
            long positions = window.positions(axis, extent);
            require(positions >= 0, "has a window larger than the padded input");
            shape[firstAxis + axis] = Shapes.extent(positions);
        }
        return shape;
    }

    private void atLeast(int least, int count, Ints values, String what) {
        boolean sound = values.size() == count;
        for (int i = 0; sound && i < count; i++) {
            sound = values.get(i) >= least;
        }
        if (!sound) {
            throw unfit("needs " + count + " " + what + " of at least " + least + ", not " + values);
        }
    }

    private TensorType view(View view) {
        TensorType result = shaped(view.shape().toArray());
        require(view.strides().size() == result.rank(), "needs one stride per axis");
        long lowest = view.offset();
        long highest = view.offset();
        for (int axis = 0; axis < result.rank(); axis++) {
            long reach = (result.extent(axis) - 1L) * view.strides().get(axis);
            lowest += Math.min(reach, 0);
            highest += Math.max(reach, 0);
        }
        require(result.size() == 0 || (lowest >= 0 && highest < first().size()), "would read out of bounds");
        return result;
    }

    private TensorType reshape(int[] shape) {
        TensorType result = shaped(shape);
        if (result.size() != first().size()) {
            throw unfit("cannot give " + Shapes.text(shape) + ", which has another number of elements");
        }
        return result;
    }

    private TensorType concat(int axis) {
        common(0);
        int[] shape = first().shape();
        long total = 0;
        for (TensorType operand : operands) {
            require(operand.rank() == shape.length, "needs one rank");
            shape[axis] = operand.extent(axis);
            require(Arrays.equals(shape, operand.shape()), "needs equal extents on the other axes");
            total += shape[axis];
        }
        shape[axis] = Shapes.extent(total);
        return shaped(shape);
    }

    private TensorType pad(Pad pad) {
        common(0);
        require(operands.get(1).rank() == 0, "needs a scalar to fill with");
        int[] shape = first().shape();
        atLeast(0, shape.length, pad.before(), "pads");
        atLeast(0, shape.length, pad.after(), "pads");
        for (int axis = 0; axis < shape.length; axis++) {
            shape[axis] = Shapes.extent(
                    (long) shape[axis] + pad.before().get(axis) + pad.after().get(axis));
        }
        return shaped(shape);
    }

    private TensorType scatter(Scatter scatter) {
        scatter.fold().ifPresent(this::folding);
        require(first().rank() > 0 && indices(1).rank() == 1, "needs a vector of indices into a tensor");
        TensorType updates =
                shaped(Shapes.splice(first().shape(), 0, 1, indices(1).extent(0)));
        require(operands.get(2).equals(updates), "needs one slice of updates per index");
        return first();
    }

    private TensorType sort(Sort sort) {
        int[] shape = first().shape();
        if (sort.count() < 0 || sort.count() > shape[sort.axis()]) {
            throw unfit("cannot take " + sort.count() + " element(s) along axis " + sort.axis());
        }
        shape[sort.axis()] = sort.count();
        return TensorType.of(ElementType.INT64, shape);
    }

    private TensorType folding(Fold fold) {
        require(first().elementType() != ElementType.BOOL || fold == Fold.MIN || fold == Fold.MAX, "needs numbers");
        return first();
    }

    private TensorType indices(int operand) {
        require(operands.get(operand).elementType() == ElementType.INT64, "needs int64 indices");
        return operands.get(operand);
    }

    private ElementType numbers() {
        ElementType type = common(0);
        require(type != ElementType.BOOL, "needs numbers");
        return type;
    }

    private ElementType common(int from) {
        ElementType type = operands.get(from).elementType();
        for (int i = from + 1; i < operands.size(); i++) {
            require(operands.get(i).elementType() == type, "needs one element type");
        }
        return type;
    }

    private TensorType first() {
        return operands.getFirst();
    }

    private TensorType shaped(int[] shape) {
        return TensorType.of(first().elementType(), shape);
    }

    private void require(boolean holds, String complaint) {
        if (!holds) {
            throw unfit(complaint);
        }
    }

    private BadRequestException unfit(String complaint) {
        String given = operands.stream().map(TensorType::toString).collect(Collectors.joining(" and "));
        return new BadRequestException(operation.id() + " of " + given + " " + complaint);
    }
}
