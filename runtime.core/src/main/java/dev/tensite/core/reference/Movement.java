package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.program.Concat;
import dev.tensite.program.Pad;
import dev.tensite.program.View;
import dev.tensite.site.CallContext;
import java.util.Arrays;
import java.util.List;

/** The primitives that put elements in other places and keep their bits. */
final class Movement {
    /** The side of the tiles in which a matrix is transposed. */
    private static final int TILE = 128;

    /** A matrix with a shorter side does not repay bulk copies. */
    private static final int MIN_SIDE = 32;

    private Movement() {}

    /** The same bytes in new memory, as a type of the same size. */
    static Tensor copy(Tensor source, TensorType result) {
        return TensorMemory.adopt(result, TensorMemory.allocate(result).copyFrom(TensorMemory.view(source)));
    }

    static Tensor view(View view, Tensor source, TensorType result, CallContext context) {
        int rank = result.rank();
        if (rank >= 2
                && view.strides().get(rank - 2) == 1
                && Math.min(result.extent(-2), result.extent(-1)) >= MIN_SIDE) {
            return transposed(view, source, result, context);
        }
        Walk walk =
                new Walk(view.shape().toArray(), view.offset(), view.strides().toArray());
        return rearrange(source, walk, result, context);
    }

    /** Copies matrices whose columns are dense in the source. Walking their rows would miss the cache at each step. */
    private static Tensor transposed(View view, Tensor operand, TensorType result, CallContext context) {
        int batchAxes = result.rank() - 2;
        int rows = result.extent(-2);
        int columns = result.extent(-1);
        long step = view.strides().get(batchAxes + 1);
        Walk matrices = new Walk(
                Arrays.copyOf(result.shape(), batchAxes),
                view.offset(),
                view.strides().toArray());
        Elements source = Elements.of(operand).asBits();
        Elements target = Elements.allocate(result).asBits();
        long[][] tile = new long[Math.min(TILE, columns)][Math.min(TILE, rows)];
        for (long done = 0; done < result.size(); done += (long) rows * columns) {
            long start = matrices.next();
            for (long row = 0; row < rows; row += TILE) {
                int height = (int) Math.min(TILE, rows - row);
                for (long column = 0; column < columns; column += TILE) {
                    context.checkpoint();
                    int width = (int) Math.min(TILE, columns - column);
                    for (int i = 0; i < width; i++) {
                        source.load(start + (column + i) * step + row, tile[i], height);
                    }
                    storeTurned(tile, height, width, target, done + row * columns + column, columns);
                }
            }
        }
        return target.toTensor(result);
    }

    private static void storeTurned(long[][] tile, int height, int width, Elements target, long start, long rowLength) {
        long[] words = new long[width];
        for (int row = 0; row < height; row++) {
            for (int i = 0; i < width; i++) {
                words[i] = tile[i][row];
            }
            target.store(start + row * rowLength, words, width);
        }
    }

    /** The elements at the positions of a walk. */
    static Tensor rearrange(Tensor source, Walk walk, TensorType result, CallContext context) {
        Source elements = new Source(Elements.of(source).asBits(), walk, result.size(), context);
        return Blocks.map(List.of(elements), Elements.allocate(result).asBits(), result, (_, _) -> {});
    }

    static Tensor concat(Concat concat, List<Tensor> parts, TensorType result, CallContext context) {
        Elements target = Elements.allocate(result);
        int[] corner = new int[result.rank()];
        for (Tensor part : parts) {
            place(part, target, result, corner, context);
            corner[concat.axis()] += part.type().extent(concat.axis());
        }
        return target.toTensor(result);
    }

    static Tensor pad(Pad pad, Tensor source, Tensor filler, TensorType result, CallContext context) {
        Elements target = Elements.allocate(result);
        Elements.of(filler).copyTo(0, target, 0, 1);
        for (long filled = 1; filled < result.size(); filled *= 2) {
            target.copyTo(0, target, filled, Math.min(filled, result.size() - filled));
        }
        place(source, target, result, pad.before().toArray(), context);
        return target.toTensor(result);
    }

    /** Copies a tensor into the box of a larger one that starts at the given corner. */
    private static void place(Tensor part, Elements target, TensorType whole, int[] corner, CallContext context) {
        int[] strides = Shapes.strides(whole.shape());
        int offset = 0;
        for (int axis = 0; axis < corner.length; axis++) {
            offset += corner[axis] * strides[axis];
        }
        Elements source = Elements.of(part);
        Walk walk = new Walk(part.shape(), offset, strides);
        int run = walk.stride() == 1 ? walk.run() : 1;
        for (long done = 0, runs = 0; done < part.size(); done += run, runs++) {
            if (runs % Elements.BLOCK == 0) {
                context.checkpoint();
            }
            source.copyTo(done, target, walk.position(), run);
            walk.advance(run);
        }
    }
}
