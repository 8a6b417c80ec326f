package dev.tensite.cuda.kernel.product;

import static dev.tensite.cuda.kernel.product.Tile.QUAD;

import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Memory;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * A batched matrix product with its epilogue, for elements of up to 32 bits. A block walks the depth in steps: while it
 * multiplies one step out of shared memory, the next is on its way from global memory into the other half. Sums stay in
 * registers, and pass through shared memory once at the end, so that the epilogue reads and writes whole rows.
 */
final class ProductKernel {
    /** The two axes of batches, and the two of the tiles. */
    static final int RANK = 4;

    /** A warp is 4 threads down by 8 across, so each of its reads of shared memory covers at most all banks once. */
    private static final int LANES_ACROSS = 8;

    private static final int LANES_DOWN = Code.WARP / LANES_ACROSS;

    private final Code code;
    private final Tile tile;
    private final Variant variant;
    private final Type type;
    private final Val[][] sums;
    /** The thread's place in its slice, in quads, and which slice that is. */
    private final Val down;

    private final Val across;
    private final Val slice;

    /** In {@linkplain Parts parts}, the grid's second axis chooses one, and the target has an axis for them. */
    record Variant(Tile tile, Reading left, Reading right, Epilogue.Form epilogue, boolean inParts) implements Routine {
        @Override
        public String name() {
            String kind = right.order() == Reading.Order.PATCHES ? "conv_" : "matmul_";
            return kind + (inParts ? "parts" : tile.rows + "x" + tile.columns);
        }

        /** Two blocks hide each other's barriers, but leave a thread 128 registers. Rare forms need more. */
        @Override
        public OptionalInt residentBlocks() {
            boolean lean = (left.hasVectors() || right.hasVectors()) && right.spatialRank() <= 2;
            return OptionalInt.of((lean || tile != Tile.LARGE) && epilogue.isLight() ? 2 : 1);
        }

        @Override
        public void write(Code code) {
            new ProductKernel(code, this).write();
        }
    }

    private ProductKernel(Code code, Variant variant) {
        this.code = code;
        this.variant = variant;
        tile = variant.tile();
        type = Elements.wide(variant.left().sums());
        sums = new Val[QUAD * tile.quads][QUAD * tile.quads];
        for (Val[] row : sums) {
            Arrays.setAll(row, _ -> code.variable(code.number(type, 0)));
        }
        int threadsPerSlice = tile.threadsDown() * tile.threadsAcross();
        int warpsAcross = tile.threadsAcross() / LANES_ACROSS;
        Val lane = code.thread().modulo(Code.WARP);
        Val warp = code.thread().modulo(threadsPerSlice).over(Code.WARP);
        down = warp.over(warpsAcross).mulAdd(LANES_DOWN, lane.over(LANES_ACROSS));
        across = warp.modulo(warpsAcross).mulAdd(LANES_ACROSS, lane.modulo(LANES_ACROSS));
        slice = code.thread().over(threadsPerSlice);
    }

    private void write() {
        List<Loader.Place> sides = placesOf(code.block());
        Val half = accumulate(
                new Loader(code, "left", variant.left(), tile.rows, tile.depth, sides.getFirst()),
                new Loader(code, "right", variant.right(), tile.columns, tile.depth, sides.getLast()));
        // This adds a zero that the assembler cannot foresee. It would otherwise keep the tile's coordinates in
        // registers all through the loop, where there are none to spare.
        List<Loader.Place> again = placesOf(code.block().add(half.shiftRight(31)));
        for (int band = 0; band < tile.quads; band++) {
            finish(band, again.getFirst(), again.getLast());
        }
    }

    /** The rows and the columns of a block. */
    private List<Loader.Place> placesOf(Val block) {
        List<Val> coordinates = new Space(code, "blocks", RANK).coordinates(block);
        List<Val> batch = coordinates.subList(0, 2);
        return List.of(
                new Loader.Place(batch, coordinates.get(2).mul(tile.rows), code.integer("rows")),
                new Loader.Place(batch, coordinates.get(3).mul(tile.columns), code.integer("columns")));
    }

    /** Returns the offset of the half of shared memory that was filled last. */
    private Val accumulate(Loader left, Loader right) {
        int leftPitch = Loader.pitch(tile.rows);
        int rightPitch = Loader.pitch(tile.columns);
        int half = tile.depth * (leftPitch + rightPitch);
        Memory leftTile = Memory.shared(code, type, 2 * half);
        Memory rightTile = leftTile.at(tile.depth * leftPitch);
        Memory leftSlot = left.slot(leftTile);
        Memory rightSlot = right.slot(rightTile);
        int sliceDepth = tile.depth / tile.slices();
        Memory leftRead = leftTile.at(slice.mulAdd(sliceDepth * leftPitch, down.mul(QUAD)));
        Memory rightRead = rightTile.at(slice.mulAdd(sliceDepth * rightPitch, across.mul(QUAD)));

        Val from = code.number(0);
        Val to = code.integer("depth");
        if (variant.inParts()) {
            Val partDepth = code.integer("part_depth");
            from = code.blockY().mul(partDepth);
            to = from.add(to.sub(from).min(partDepth));
        }
        List<List<Val>> firstLeft = left.fetch(from);
        right.stash(right.fetch(from), rightSlot);
        left.stash(firstLeft, leftSlot);
        code.barrier();

        Val current = code.variable(code.number(0));
        code.loop(from, to, code.number(tile.depth), step -> {
            code.remark("fetch the next step, multiply this one, stash the next");
            List<List<Val>> nextLeft = left.fetch(step.add(tile.depth));
            List<List<Val>> nextRight = right.fetch(step.add(tile.depth));
            Memory leftNow = leftRead.at(current);
            Memory rightNow = rightRead.at(current);
            for (int k = 0; k < sliceDepth; k++) {
                multiply(
                        fragment(leftNow.at(k * leftPitch), tile.rows),
                        fragment(rightNow.at(k * rightPitch), tile.columns));
            }
            // The other half was last read before the previous barrier, so one barrier a step is enough.
            current.set(code.number(half).sub(current));
            left.stash(nextLeft, leftSlot.at(current));
            right.stash(nextRight, rightSlot.at(current));
            code.barrier();
        });
        return current;
    }

    /** A thread's quads are spread evenly over the tile, so that neighbours read neighbouring vectors. */
    private List<Val> fragment(Memory first, int lines) {
        List<Val> values = new ArrayList<>();
        for (int quad = 0; quad < tile.quads; quad++) {
            values.addAll(first.at(quad * lines / tile.quads).load(QUAD));
        }
        return values;
    }

    private void multiply(List<Val> left, List<Val> right) {
        for (int row = 0; row < left.size(); row++) {
            for (int column = 0; column < right.size(); column++) {
                sums[row][column].accumulate(left.get(row), right.get(column));
            }
        }
    }

    /** Ends the rows that one of each thread's quads covers. The whole of a large tile would not fit shared memory. */
    private void finish(int band, Loader.Place rows, Loader.Place columns) {
        code.remark("the epilogue");
        int bandRows = tile.rows / tile.quads;
        int bandSize = bandRows * tile.columns;
        Memory staged = Memory.shared(code, type, tile.slices() * bandSize);
        Memory own = staged.at(slice.mulAdd(bandSize, down.mulAdd(QUAD * tile.columns, across.mul(QUAD))));
        if (band > 0) {
            code.barrier();
        }
        for (int row = 0; row < QUAD; row++) {
            List<Val> values = List.of(sums[band * QUAD + row]);
            for (int quad = 0; quad < tile.quads; quad++) {
                own.at(row * tile.columns + quad * tile.columns / tile.quads)
                        .store(values.subList(quad * QUAD, (quad + 1) * QUAD));
            }
        }
        code.barrier();

        int rowsAbreast = Routine.THREADS / tile.columns;
        int pieces = variant.epilogue().unrolling();
        Val tileColumn = code.thread().modulo(tile.columns);
        Val column = columns.firstLine().add(tileColumn);
        Val hasColumn = column.below(columns.allLines());
        Val bandStart = rows.firstLine().add(band * bandRows);
        Val existing = rows.allLines().sub(bandStart).max(code.number(0)).min(code.number(bandRows));
        code.loop(code.thread().over(tile.columns), existing, code.number(pieces * rowsAbreast), first -> {
            Memory results = staged.at(first.mulAdd(tile.columns, tileColumn));
            code.overlapped(pieces, piece -> {
                Val row = first.add(piece * rowsAbreast);
                List<Val> coordinates = new ArrayList<>(rows.batch());
                coordinates.add(column);
                if (variant.inParts()) {
                    coordinates.add(code.blockY());
                }
                coordinates.add(bandStart.add(row));
                Epilogue.Pending element = variant.epilogue().start(coordinates, hasColumn.and(row.below(existing)));
                return () -> element.finish(sumOfSlices(results.at(piece * Routine.THREADS), bandSize));
            });
        });
    }

    private Val sumOfSlices(Memory first, int bandSize) {
        Val sum = first.load();
        for (int other = 1; other < tile.slices(); other++) {
            sum = sum.add(first.at(other * bandSize).load());
        }
        return sum;
    }
}
