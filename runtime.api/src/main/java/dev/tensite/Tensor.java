package dev.tensite;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable array of numbers in row-major order. It needs no closing, and it copies whatever it is made from.
 *
 * <p>A flat array given without a shape makes a vector. Reading is strict: {@code toFloatArray} wants float32, so
 * {@link #cast} first if the tensor holds something else. Unsigned elements are read as the signed Java type of their
 * width. Every method throws {@link BadRequestException} when types or sizes do not fit.
 */
public final class Tensor implements Operand {
    private final TensorType type;
    private final MemorySegment bytes;

    Tensor(TensorType type, MemorySegment bytes) {
        if (bytes.byteSize() != type.byteSize()) {
            int width = type.elementType().byteSize();
            String given = bytes.byteSize() % width == 0 ? "" + bytes.byteSize() / width : bytes.byteSize() + " bytes";
            throw new BadRequestException(type + " needs " + type.size() + " elements but was given " + given);
        }
        this.type = type;
        this.bytes = bytes;
    }

    public static Tensor scalar(float value) {
        return new Tensor(TensorType.of(ElementType.FLOAT32), MemorySegment.ofArray(new float[] {value}));
    }

    public static Tensor scalar(double value) {
        return new Tensor(TensorType.of(ElementType.FLOAT64), MemorySegment.ofArray(new double[] {value}));
    }

    public static Tensor scalar(int value) {
        return new Tensor(TensorType.of(ElementType.INT32), MemorySegment.ofArray(new int[] {value}));
    }

    public static Tensor scalar(long value) {
        return new Tensor(TensorType.of(ElementType.INT64), MemorySegment.ofArray(new long[] {value}));
    }

    public static Tensor scalar(boolean value) {
        return of(new boolean[] {value}).reshape();
    }

    public static Tensor of(float[] values, int... shape) {
        return flat(ElementType.FLOAT32, MemorySegment.ofArray(values.clone()), shape);
    }

    public static Tensor of(double[] values, int... shape) {
        return flat(ElementType.FLOAT64, MemorySegment.ofArray(values.clone()), shape);
    }

    /** Makes int8; {@link #cast} to uint8 keeps the bits. */
    public static Tensor of(byte[] values, int... shape) {
        return flat(ElementType.INT8, MemorySegment.ofArray(values.clone()), shape);
    }

    public static Tensor of(short[] values, int... shape) {
        return flat(ElementType.INT16, MemorySegment.ofArray(values.clone()), shape);
    }

    public static Tensor of(int[] values, int... shape) {
        return flat(ElementType.INT32, MemorySegment.ofArray(values.clone()), shape);
    }

    public static Tensor of(long[] values, int... shape) {
        return flat(ElementType.INT64, MemorySegment.ofArray(values.clone()), shape);
    }

    public static Tensor of(boolean[] values, int... shape) {
        byte[] flags = new byte[values.length];
        for (int i = 0; i < flags.length; i++) {
            flags[i] = (byte) (values[i] ? 1 : 0);
        }
        return flat(ElementType.BOOL, MemorySegment.ofArray(flags), shape);
    }

    /** Makes a matrix from rows of equal length. */
    public static Tensor of(float[][] rows) {
        return matrix(ElementType.FLOAT32, rows, MemorySegment::ofArray);
    }

    public static Tensor of(double[][] rows) {
        return matrix(ElementType.FLOAT64, rows, MemorySegment::ofArray);
    }

    public static Tensor of(int[][] rows) {
        return matrix(ElementType.INT32, rows, MemorySegment::ofArray);
    }

    public static Tensor of(long[][] rows) {
        return matrix(ElementType.INT64, rows, MemorySegment::ofArray);
    }

    /** Copies elements in the platform's byte order. For bool, any byte but 0 is true. */
    public static Tensor copyOf(TensorType type, MemorySegment source) {
        Tensor given = new Tensor(type, source);
        MemorySegment copy = TensorMemory.allocate(type).copyFrom(given.bytes);
        if (type.elementType() == ElementType.BOOL) {
            for (long i = 0; i < copy.byteSize(); i++) {
                copy.set(JAVA_BYTE, i, (byte) (copy.get(JAVA_BYTE, i) == 0 ? 0 : 1));
            }
        }
        return new Tensor(type, copy);
    }

    /**
     * Copies the remaining elements of a buffer, in the buffer's byte order, and leaves its position alone. A {@code
     * ByteBuffer} serves every type; other buffers must match the type.
     */
    public static Tensor copyOf(TensorType type, Buffer source) {
        Tensor copy = copyOf(type, MemorySegment.ofBuffer(source));
        BufferOrder.swapIfForeign(source, type.elementType(), copy.bytes);
        return copy;
    }

    public static Tensor zeros(TensorType type) {
        return new Tensor(type, TensorMemory.allocate(type));
    }

    private static Tensor flat(ElementType elementType, MemorySegment bytes, int[] shape) {
        int[] extents = shape.length > 0 ? shape : new int[] {(int) (bytes.byteSize() / elementType.byteSize())};
        return new Tensor(TensorType.of(elementType, extents), bytes);
    }

    private static <R> Tensor matrix(ElementType elementType, R[] rows, Function<R, MemorySegment> bytesOf) {
        int width = elementType.byteSize();
        long rowBytes = rows.length == 0 ? 0 : bytesOf.apply(rows[0]).byteSize();
        Tensor matrix = zeros(TensorType.of(elementType, rows.length, (int) (rowBytes / width)));
        for (int i = 0; i < rows.length; i++) {
            MemorySegment row = bytesOf.apply(rows[i]);
            if (row.byteSize() != rowBytes) {
                throw new BadRequestException("row " + i + " has " + row.byteSize() / width + " elements but row 0 has "
                        + rowBytes / width + "; pad the rows to one length");
            }
            MemorySegment.copy(row, 0, matrix.bytes, i * rowBytes, rowBytes);
        }
        return matrix;
    }

    @Override
    public TensorType type() {
        return type;
    }

    MemorySegment bytes() {
        return bytes;
    }

    /** The same elements in another shape, without a copy. No extents make a scalar. */
    public Tensor reshape(int... shape) {
        return new Tensor(TensorType.of(elementType(), shape), bytes);
    }

    /**
     * Converts the elements. Floats round to nearest even. A float becomes an integer by truncation, NaN as 0,
     * saturating for 32- and 64-bit types and wrapping from int32 for narrower ones. Integers wrap. Anything but zero
     * is true.
     */
    public Tensor cast(ElementType target) {
        return target == elementType() ? this : Conversion.cast(this, target);
    }

    public float[] toFloatArray() {
        return bytesAs(ElementType.FLOAT32).toArray(JAVA_FLOAT_UNALIGNED);
    }

    public double[] toDoubleArray() {
        return bytesAs(ElementType.FLOAT64).toArray(JAVA_DOUBLE_UNALIGNED);
    }

    public byte[] toByteArray() {
        return bytesAs(ElementType.INT8).toArray(JAVA_BYTE);
    }

    public short[] toShortArray() {
        return bytesAs(ElementType.INT16).toArray(JAVA_SHORT_UNALIGNED);
    }

    public int[] toIntArray() {
        return bytesAs(ElementType.INT32).toArray(JAVA_INT_UNALIGNED);
    }

    public long[] toLongArray() {
        return bytesAs(ElementType.INT64).toArray(JAVA_LONG_UNALIGNED);
    }

    public boolean[] toBooleanArray() {
        MemorySegment source = bytesAs(ElementType.BOOL);
        boolean[] flags = new boolean[(int) size()];
        for (int i = 0; i < flags.length; i++) {
            flags[i] = source.get(JAVA_BYTE, i) != 0;
        }
        return flags;
    }

    /** Copies the rows along the last axis; all other axes are flattened. */
    public float[][] toFloatRows() {
        return rows(ElementType.FLOAT32, float[][]::new, row -> row.toArray(JAVA_FLOAT_UNALIGNED));
    }

    public double[][] toDoubleRows() {
        return rows(ElementType.FLOAT64, double[][]::new, row -> row.toArray(JAVA_DOUBLE_UNALIGNED));
    }

    public int[][] toIntRows() {
        return rows(ElementType.INT32, int[][]::new, row -> row.toArray(JAVA_INT_UNALIGNED));
    }

    public long[][] toLongRows() {
        return rows(ElementType.INT64, long[][]::new, row -> row.toArray(JAVA_LONG_UNALIGNED));
    }

    /** Copies the elements to the start of a segment, in the platform's byte order. */
    public void copyTo(MemorySegment target) {
        if (target.byteSize() < bytes.byteSize()) {
            throw new BadRequestException(
                    type + " needs " + bytes.byteSize() + " bytes but the target has room for " + target.byteSize());
        }
        target.copyFrom(bytes);
    }

    /** Puts the elements at a buffer's position, in its byte order, and advances the position. */
    public void copyTo(Buffer target) {
        BufferOrder.check(target, elementType());
        MemorySegment room = MemorySegment.ofBuffer(target);
        copyTo(room);
        BufferOrder.swapIfForeign(target, elementType(), room.asSlice(0, bytes.byteSize()));
        target.position(target.position() + (int) (target instanceof ByteBuffer ? bytes.byteSize() : size()));
    }

    private <R> R[] rows(ElementType wanted, IntFunction<R[]> newRows, Function<MemorySegment, R> copy) {
        MemorySegment source = bytesAs(wanted);
        long rowBytes = (rank() == 0 ? 1L : type.extent(-1)) * wanted.byteSize();
        long count = TensorType.of(wanted, Arrays.copyOf(shape(), Math.max(rank() - 1, 0)))
                .size();
        R[] rows = newRows.apply((int) count);
        Arrays.setAll(rows, i -> copy.apply(source.asSlice(i * rowBytes, rowBytes)));
        return rows;
    }

    private MemorySegment bytesAs(ElementType wanted) {
        ElementType own = elementType();
        if (own != wanted && !(own.isUnsigned() && wanted.isInteger() && own.byteSize() == wanted.byteSize())) {
            throw new BadRequestException("the tensor is " + type + ", not " + wanted + "; cast it first");
        }
        return bytes;
    }

    /** Tensors are equal when their types and the bits of their elements are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tensor tensor && type.equals(tensor.type) && bytes.mismatch(tensor.bytes) < 0;
    }

    @Override
    public int hashCode() {
        int hash = type.hashCode();
        long step = Math.max(1, bytes.byteSize() / 256) | 1;
        for (long i = 0; i < bytes.byteSize(); i += step) {
            hash = 31 * hash + bytes.get(JAVA_BYTE, i);
        }
        return hash;
    }

    /** The type alone, so that logging a tensor shows no user's data. */
    @Override
    public String toString() {
        return type.toString();
    }
}
