package dev.tensite.cuda.lowering;

import dev.tensite.ElementType;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.SlidingKernel;
import dev.tensite.cuda.kernel.call.Axes;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.product.Factor;
import dev.tensite.cuda.kernel.product.PackedFilters;
import dev.tensite.cuda.kernel.product.Product;
import dev.tensite.cuda.kernel.product.Tile;
import dev.tensite.program.Conv;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.MatMul;
import dev.tensite.program.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Brings matrix products and convolutions into the forms that their kernels take. */
final class Products {
    /** A right side of up to so many elements would leave nearly all of a tile empty. */
    private static final int TINY_MATRIX = 64;

    /** With fewer filters in a group, a thread per result does less idle work than a tile. */
    private static final int LEAST_TILED_FILTERS = 4;

    private final Script script;

    Products(Script script) {
        this.script = script;
    }

    /** Whether the zero points of an {@link IntegerMatMul} are constant along the depth, as they are in models. */
    static boolean hasZeroPointsPerLine(List<Placed> operands) {
        return operands.get(2).broadcastTo(operands.get(0).shape()).stride(-1) == 0
                && operands.get(3).broadcastTo(operands.get(1).shape()).stride(-2) == 0;
    }

    Placed append(WithEpilogue fused, List<Placed> operands, Placed target) {
        List<Placed> own = operands.subList(0, fused.anchorInputs());
        List<Placed> others = operands.subList(fused.anchorInputs(), operands.size());
        ElementType sums = fused.anchor() instanceof IntegerMatMul
                ? ElementType.INT32
                : own.getFirst().type();
        return append(
                fused.anchor(),
                own,
                Epilogue.of(Optional.of(sums), others, fused.epilogue().steps(), target));
    }

    /** The anchor is a {@link MatMul}, an {@link IntegerMatMul} or a {@link Conv}. Returns the epilogue's target. */
    Placed append(Operation anchor, List<Placed> operands, Epilogue epilogue) {
        if (anchor instanceof Conv conv) {
            convolution(conv, operands.get(0), operands.get(1), epilogue);
        } else {
            matMul(operands, epilogue);
        }
        return epilogue.target();
    }

    /** The operands are left and right, and then perhaps their zero points. */
    private void matMul(List<Placed> operands, Epilogue epilogue) {
        int leading = epilogue.target().rank() - 2;
        int[] batch = Arrays.copyOf(epilogue.target().shape(), leading);
        int depth = operands.getFirst().extent(-1);
        int rows = epilogue.target().extent(-2);
        int columns = epilogue.target().extent(-1);
        // Every tensor gets the axes [batch..., row, column, depth], so that they all merge together.
        List<Placed> tensors = new ArrayList<>();
        for (int i = 0; i < operands.size(); i += 2) {
            Placed left = operands.get(i).broadcastTo(Shapes.splice(batch, leading, leading, rows, depth));
            Placed right = operands.get(i + 1).broadcastTo(Shapes.splice(batch, leading, leading, depth, columns));
            tensors.add(left.repeated(leading + 1, columns));
            tensors.add(right.withLast(leading).repeated(leading, rows));
        }
        epilogue.tensors().forEach(tensor -> tensors.add(tensor.repeated(leading + 2, 1)));

        boolean centred = operands.size() > 2;
        boolean tiled = centred || (operands.getFirst().type().byteSize() <= 4 && (long) depth * columns > TINY_MATRIX);
        List<Placed> merged = withTwoBatchAxes(tensors, leading);
        // From here on the axes are 0 and 1 for the batch, 2 for the row, 3 for the column and 4 for the depth.
        Epilogue ending =
                epilogue.with(merged.subList(operands.size(), merged.size())).map(tensor -> tensor.pick(4, 0));
        if (!tiled) {
            script.add(SlidingKernel.weighted(merged.get(0), merged.get(1), Windows.NONE, ending));
            return;
        }
        IntFunction<Factor> side = index -> {
            UnaryOperator<Placed> matrices = tensor -> tensor.axes(0, 1, 2 + index, 4);
            Optional<Placed> zeroPoints = centred ? Optional.of(merged.get(2 + index)) : Optional.empty();
            return new Factor(matrices.apply(merged.get(index)), zeroPoints.map(matrices), Optional.empty());
        };
        add(new Product(side.apply(0), side.apply(1), ending, Tile.forColumns(columns), script.multiprocessors()));
    }

    /** Adds a product whole or in parts. A model may need the other form for other extents. */
    private void add(Product product) {
        List<Call> whole = List.of(product.whole());
        Optional<Product.Partial> partial = product.partial();
        List<Call> inParts = partial.map(first -> List.of(
                        first.call(), SlidingKernel.pooling(Fold.SUM, first.sums(), Windows.NONE, product.epilogue())))
                .orElse(List.of());
        boolean cut = partial.filter(Product.Partial::pays).isPresent();
        (cut ? inParts : whole).forEach(script::add);
        if (product.isOfModel()) {
            (cut ? whole : inParts).forEach(script::addSpare);
        }
    }

    /** Where all batches share the right side, they become more rows, which fills tiles better. */
    private List<Placed> withTwoBatchAxes(List<Placed> tensors, int leading) {
        Placed right = tensors.get(1);
        if (IntStream.range(0, leading).allMatch(axis -> right.stride(axis) == 0)) {
            List<Placed> stacked = Axes.merge(tensors, 0, leading + 1, 1);
            if (stacked.getFirst().rank() == 3) {
                return stacked.stream().map(tensor -> tensor.repeated(0, 1, 1)).toList();
            }
        }
        return mergeOrCopy(tensors, 0, leading, 2);
    }

    private void convolution(Conv conv, Placed images, Placed weights, Epilogue epilogue) {
        int groups = conv.groups();
        int filters = weights.extent(0) / groups;
        Placed data = images.split(1, groups);
        Epilogue grouped = epilogue.map(tensor -> tensor.split(1, groups));
        Optional<PackedFilters> packed = weights.source()
                .filter(constant ->
                        weights.isRowMajor() && Arrays.equals(constant.type().shape(), weights.shape()))
                .map(constant -> new PackedFilters(constant, groups))
                .filter(form -> form.fits()
                        && filters >= LEAST_TILED_FILTERS
                        && weights.type().byteSize() <= 4);
        if (packed.isEmpty()) {
            Placed perResult = weights.split(0, groups).repeated(0, images.extent(0));
            script.add(SlidingKernel.weighted(data.repeated(2, filters), perResult, conv.window(), grouped));
            return;
        }
        Placed target = grouped.target();
        Ints positions = Ints.of(Arrays.copyOfRange(target.shape(), 3, target.rank()));
        add(new Product(
                packed.get().factor(images.extent(0)),
                new Factor(data, Optional.empty(), Optional.of(new Factor.Patches(conv.window(), positions))),
                grouped.with(mergeOrCopy(grouped.tensors(), 3, target.rank(), 1)),
                Tile.forRows(filters),
                script.multiprocessors()));
    }

    /** Merges axes into so many. If strides do not allow it, which is rare, each tensor that is in the way is copied. */
    private List<Placed> mergeOrCopy(List<Placed> tensors, int from, int to, int count) {
        int rank = tensors.getFirst().rank() - (to - from) + count;
        List<Placed> merged = Axes.merge(tensors, from, to, count);
        if (merged.getFirst().rank() == rank) {
            return merged;
        }
        return Axes.merge(
                tensors.stream().map(tensor -> flattenable(tensor, from, to)).toList(), from, to, count);
    }

    /** The tensor, or a copy on which some axes merge into one. Other axes along which it repeats are not copied. */
    private Placed flattenable(Placed tensor, int from, int to) {
        if (Axes.merge(List.of(tensor), from, to, 1).getFirst().rank() == tensor.rank() - (to - from) + 1) {
            return tensor;
        }
        Placed distinct = tensor;
        for (int axis = 0; axis < tensor.rank(); axis++) {
            if ((axis < from || axis >= to) && tensor.stride(axis) == 0) {
                distinct = distinct.slice(axis, 0, Math.min(1, tensor.extent(axis)));
            }
        }
        return script.copyOf(distinct).broadcastTo(tensor.shape());
    }
}
