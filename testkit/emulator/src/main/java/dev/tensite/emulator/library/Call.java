package dev.tensite.emulator.library;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/** One call of a driver function: its integer and pointer arguments, and the thread of the system that made it. */
@SuppressWarnings("restricted") // The caller's pointers have no size that Java could know.
public final class Call {
    private static final int ARGUMENTS_IN_REGISTERS = 6;
    private static final MemorySegment PROCESS = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private final String function;
    private final long frame;
    private final int thread;

    /** @param frame the address of the saved argument registers, which the return address and other arguments follow */
    Call(String function, long frame, int thread) {
        this.function = function;
        this.frame = frame;
        this.thread = thread;
    }

    /** The function's name as cuda.h declares it, without a suffix such as {@code _v2}. */
    public String function() {
        return function;
    }

    /** Tells apart the threads of the operating system, to which the driver ties contexts and captures. */
    public int thread() {
        return thread;
    }

    public long longAt(int index) {
        int position = index < ARGUMENTS_IN_REGISTERS ? index : index + 1;
        return PROCESS.get(ValueLayout.JAVA_LONG, frame + (long) Long.BYTES * position);
    }

    public int intAt(int index) {
        return (int) longAt(index);
    }

    public long unsignedAt(int index) {
        return Integer.toUnsignedLong(intAt(index));
    }

    /** What a pointer argument points to. */
    public MemorySegment memoryAt(int index, long bytes) {
        return memory(longAt(index), bytes);
    }

    public String textAt(int index) {
        return memoryAt(index, Integer.MAX_VALUE).getString(0);
    }

    public void putInt(int index, int value) {
        memoryAt(index, Integer.BYTES).set(ValueLayout.JAVA_INT_UNALIGNED, 0, value);
    }

    public void putLong(int index, long value) {
        memoryAt(index, Long.BYTES).set(ValueLayout.JAVA_LONG_UNALIGNED, 0, value);
    }

    /** The memory at an address. A null pointer is an {@link IllegalArgumentException}. */
    public static MemorySegment memory(long address, long bytes) {
        if (address == 0) {
            throw new IllegalArgumentException("a pointer is null");
        }
        return PROCESS.asSlice(address, bytes);
    }

    /** Writes as much of a text as fits before a terminating zero, and gives the bytes written. */
    public static int putText(MemorySegment buffer, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = (int) Math.min(bytes.length, buffer.byteSize() - 1);
        MemorySegment.copy(bytes, 0, buffer, ValueLayout.JAVA_BYTE, 0, length);
        buffer.set(ValueLayout.JAVA_BYTE, length, (byte) 0);
        return length + 1;
    }
}
