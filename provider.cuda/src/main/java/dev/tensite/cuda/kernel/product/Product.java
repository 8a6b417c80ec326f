package dev.tensite.cuda.kernel.product;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Buffer;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.plan.Weight;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The ways to launch one tiled product.
 *
 * @param epilogue its tensors are {@code [batch, batch, rows, columns]}
 * @param tiles those to choose from
 */
public record Product(Factor left, Factor right, Epilogue epilogue, List<Tile> tiles, int multiprocessors) {
    /** The sums of each part of the depth, as {@code [batch, batch, rows, columns, part]}, and the call that writes them. */
    public record Partial(Call call, Placed sums) {
        /** Whether this and adding the parts should beat the {@linkplain Product#whole whole} product. */
        public boolean pays() {
            return sums.extent(-1) > 1;
        }
    }

    /** Whether a side is a model's weight, so that the same product will come again with other extents. */
    public boolean isOfModel() {
        return isWeight(left.tensor()) || isWeight(right.tensor());
    }

    /** One launch, epilogue included. For a model's product the other tiles become spares. */
    public Call whole() {
        Tile tile = bestTile();
        Arguments arguments = new Arguments();
        Function<Tile, Routine> routine = bind(arguments, tile, epilogue, false);
        List<Routine> spares = tiles.stream()
                .filter(each -> isOfModel() && each != tile)
                .map(routine)
                .toList();
        return new Call(routine.apply(tile), Grid.of(blockCount(tile)), arguments, spares);
    }

    /** The first of two launches, if the depth is one that some extents would {@linkplain Parts cut}. */
    public Optional<Partial> partial() {
        boolean centred = left.zeroPoints().isPresent();
        if (!Parts.mayHelp(depth()) || !(centred || left.tensor().type().isFloat())) {
            return Optional.empty();
        }
        Parts parts = bestTile() == Parts.TILE
                ? Parts.best(blockCount(Parts.TILE), depth(), multiprocessors)
                : new Parts(1, depth());
        Placed sums = Placed.fresh(
                        centred ? ElementType.INT32 : ElementType.FLOAT32,
                        Shapes.splice(epilogue.target().shape(), 0, 0, parts.count()))
                .withLast(0);
        Arguments arguments = new Arguments().integer("part_depth", parts.depth());
        Routine routine =
                bind(arguments, Parts.TILE, Epilogue.storing(sums), true).apply(Parts.TILE);
        Grid grid = new Grid(blockCount(Parts.TILE), parts.count(), 1);
        return Optional.of(new Partial(new Call(routine, grid, arguments), sums));
    }

    /** Adds the arguments for one tile, and returns the routines of all tiles, which have the same parameters. */
    private Function<Tile, Routine> bind(Arguments arguments, Tile tile, Epilogue ending, boolean inParts) {
        Placed target = epilogue.target();
        arguments
                .space("blocks", blocks(tile))
                .integer("rows", target.extent(2))
                .integer("columns", target.extent(3))
                .integer("depth", depth());
        Reading leftReading = left.bind(arguments, "left");
        Reading rightReading = right.bind(arguments, "right");
        // With the row last, all but one term of each address is the same for a thread's elements.
        Epilogue.Form form = ending.map(tensor -> tensor.withLast(2)).bind(arguments);
        return each -> new ProductKernel.Variant(each, leftReading, rightReading, form, inParts);
    }

    private Tile bestTile() {
        Placed target = epilogue.target();
        return Collections.min(
                tiles,
                Comparator.comparingDouble(each ->
                        each.cost(target.size(0, 2), target.extent(2), target.extent(3), depth(), multiprocessors)));
    }

    private int[] blocks(Tile tile) {
        int[] blocks = epilogue.target().shape();
        blocks[2] = Math.ceilDiv(blocks[2], tile.rows);
        blocks[3] = Math.ceilDiv(blocks[3], tile.columns);
        return blocks;
    }

    private int blockCount(Tile tile) {
        return Shapes.product(blocks(tile), 0, ProductKernel.RANK);
    }

    private int depth() {
        return left.tensor().extent(Factor.DEPTH);
    }

    private static boolean isWeight(Placed tensor) {
        return tensor.buffer() instanceof Buffer.Stored(Weight weight)
                && weight.scope().isPresent();
    }
}
