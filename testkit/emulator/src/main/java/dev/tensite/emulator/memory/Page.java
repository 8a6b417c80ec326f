package dev.tensite.emulator.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A piece of a region: its bytes, and a bit for each that says whether it was ever written. */
public final class Page {
    /** A multiple of the widest access, so that no aligned access spans two pages. */
    public static final int BYTES = 1 << 14;

    /** What a copy finds in memory that was never written. As a float of any width it is a NaN. */
    static final byte POISON = (byte) 0xff;

    private static final VarHandle SHORTS = view(short[].class);
    private static final VarHandle INTS = view(int[].class);
    private static final VarHandle LONGS = view(long[].class);

    final byte[] bytes;
    private final long[] written;

    /** Who touched what during the running kernel. */
    RaceWatch.@Nullable History history;

    Page(int size) {
        bytes = new byte[size];
        written = new long[Math.ceilDiv(size, Long.SIZE)];
        Arrays.fill(bytes, POISON);
    }

    public int size() {
        return bytes.length;
    }

    /** The zero-extended value of 1, 2, 4 or 8 bytes. */
    public long get(int at, int size) {
        return switch (size) {
            case 4 -> Integer.toUnsignedLong((int) INTS.get(bytes, at));
            case 8 -> (long) LONGS.get(bytes, at);
            case 2 -> Short.toUnsignedLong((short) SHORTS.get(bytes, at));
            default -> Byte.toUnsignedLong(bytes[at]);
        };
    }

    /** As {@link #get} for a range of threads, each at its place plus an offset. */
    public void gather(int[] places, int offset, int size, long[] values, int from, int to) {
        if (size == Integer.BYTES) {
            for (int thread = from; thread < to; thread++) {
                values[thread] = Integer.toUnsignedLong((int) INTS.get(bytes, places[thread] + offset));
            }
        } else {
            for (int thread = from; thread < to; thread++) {
                values[thread] = get(places[thread] + offset, size);
            }
        }
    }

    /** Stores the low 1, 2, 4 or 8 bytes of a value at an aligned place. */
    public void set(int at, int size, long value) {
        switch (size) {
            case 4 -> INTS.set(bytes, at, (int) value);
            case 8 -> LONGS.set(bytes, at, value);
            case 2 -> SHORTS.set(bytes, at, (short) value);
            default -> bytes[at] = (byte) value;
        }
        written[at >>> 6] |= bits(at, size);
    }

    /** Whether all bytes of an aligned access were written. */
    public boolean isWritten(int at, int size) {
        return (~written[at >>> 6] & bits(at, size)) == 0;
    }

    void markWritten(int from, int length) {
        int end = from + length;
        for (int at = from; at < end; ) {
            int count = Math.min(end - at, Long.SIZE - at % Long.SIZE);
            written[at >>> 6] |= bits(at, count);
            at += count;
        }
    }

    void copyByte(int at, Page source, int from) {
        bytes[at] = source.bytes[from];
        written[at >>> 6] &= ~bits(at, 1);
        if (source.isWritten(from, 1)) {
            markWritten(at, 1);
        }
    }

    private static long bits(int at, int count) {
        return (-1L >>> -count) << at;
    }

    private static VarHandle view(Class<?> array) {
        return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.LITTLE_ENDIAN);
    }
}
