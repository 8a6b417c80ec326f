package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.program.Conv;
import dev.tensite.site.CallContext;
import java.util.Arrays;

/**
 * One matrix product after another, each a tile at a time so that no operand is widened whole. A convolution is the
 * product of its filters with the matrix of what their taps read. Floats accumulate in double.
 */
final class Product {
    private static final int TILE_ROWS = 64;
    private static final int TILE_DEPTH = 256;

    /** The right-hand matrix, read a piece of a row at a time. */
    interface Columns {
        void moveTo(int firstColumn, int count);

        void read(int row, long[] words);
    }

    private final Arithmetic arithmetic;
    private final Elements left;
    private final Elements target;
    private final int rows;
    private final int depth;
    private final int columns;
    private final CallContext context;
    private final long[][] sums;
    private final long[][] scales;
    private final long[] words;

    private Product(Tensor left, TensorType result, int rows, int depth, int columns, CallContext context) {
        this.arithmetic = Arithmetic.of(result.elementType());
        this.left = Elements.of(left);
        this.target = Elements.allocate(result);
        this.rows = rows;
        this.depth = depth;
        this.columns = columns;
        this.context = context;
        words = new long[Math.min(columns, Elements.BLOCK)];
        sums = new long[Math.min(rows, TILE_ROWS)][words.length];
        scales = new long[sums.length][Math.min(depth, TILE_DEPTH)];
    }

    static Tensor matMul(Tensor left, Tensor right, TensorType result, CallContext context) {
        int rows = result.extent(-2);
        int depth = left.type().extent(-1);
        int columns = result.extent(-1);
        Product product = new Product(left, result, rows, depth, columns, context);
        Walk lefts = Walk.broadcast(batchOf(left.shape()), batchOf(result.shape()));
        Walk rights = Walk.broadcast(batchOf(right.shape()), batchOf(result.shape()));
        for (long done = 0; done < result.size(); done += (long) rows * columns) {
            Columns matrix = new Matrix(Elements.of(right), (long) rights.next() * depth * columns, columns);
            product.multiply((long) lefts.next() * rows * depth, matrix, done);
        }
        return product.target.toTensor(result);
    }

    static Tensor conv(Conv conv, Tensor images, Tensor weights, TensorType result, CallContext context) {
        int filters = result.extent(1) / conv.groups();
        int depth = Shapes.strides(weights.shape())[0];
        int stops = Shapes.strides(result.shape())[1];
        int plane = Shapes.strides(images.shape())[1];
        Product product = new Product(weights, result, filters, depth, stops, context);
        Taps taps = new Taps(conv.window(), spatial(images.shape()), spatial(result.shape()), product.words.length);
        int groupSize = weights.type().extent(1) * plane;
        for (int group = 0; group < result.extent(0) * conv.groups(); group++) {
            Columns patches = new Patches(Elements.of(images), group * groupSize, plane, taps);
            product.multiply((long) (group % conv.groups()) * filters * depth, patches, (long) group * filters * stops);
        }
        return product.target.toTensor(result);
    }

    private void multiply(long leftStart, Columns right, long targetStart) {
        for (long column = 0; column < columns; column += words.length) {
            int width = (int) Math.min(words.length, columns - column);
            right.moveTo((int) column, width);
            for (long row = 0; row < rows; row += sums.length) {
                int height = (int) Math.min(sums.length, rows - row);
                sumTile(leftStart + row * depth, right, height, width);
                for (int i = 0; i < height; i++) {
                    target.store(targetStart + (row + i) * columns + column, sums[i], width);
                    Arrays.fill(sums[i], 0);
                }
            }
        }
    }

    private void sumTile(long leftStart, Columns right, int height, int width) {
        for (int k = 0; k < depth; k++) {
            if (k % TILE_DEPTH == 0) {
                context.checkpoint();
                for (int i = 0; i < height; i++) {
                    left.load(leftStart + (long) i * depth + k, scales[i], Math.min(TILE_DEPTH, depth - k));
                }
            }
            right.read(k, words);
            for (int i = 0; i < height; i++) {
                arithmetic.multiplyAdd(sums[i], scales[i][k % TILE_DEPTH], words, width);
            }
        }
    }

    private static int[] batchOf(int[] shape) {
        return Arrays.copyOf(shape, shape.length - 2);
    }

    private static int[] spatial(int[] shape) {
        return Arrays.copyOfRange(shape, 2, shape.length);
    }

    private static final class Matrix implements Columns {
        private final Elements elements;
        private final long start;
        private final long rowLength;
        private int firstColumn;
        private int count;

        Matrix(Elements elements, long start, long rowLength) {
            this.elements = elements;
            this.start = start;
            this.rowLength = rowLength;
        }

        @Override
        public void moveTo(int firstColumn, int count) {
            this.firstColumn = firstColumn;
            this.count = count;
        }

        @Override
        public void read(int row, long[] words) {
            elements.load(start + row * rowLength + firstColumn, words, count);
        }
    }

    /** Has a row for each tap of each channel of one group, and a column for each stop of the window. */
    private record Patches(Elements images, int start, int plane, Taps taps) implements Columns {
        @Override
        public void moveTo(int firstColumn, int count) {
            taps.moveTo(firstColumn, count);
        }

        @Override
        public void read(int row, long[] words) {
            taps.select(row % taps.size());
            taps.read(images, start + (int) (row / taps.size()) * plane, 0, words);
        }
    }
}
