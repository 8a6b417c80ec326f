package dev.tensite.emulator.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** One allocation or one shared variable. Pages appear when touched, so a large region costs the host little. */
public final class Region {
    private final String name;
    private final long base;
    private final long size;
    private final @Nullable Page[] pages;

    /** False for weights, whose reads cannot race and so need no history. */
    boolean writtenByKernels;

    Region(String name, long base, long size) {
        this.name = name;
        this.base = base;
        this.size = size;
        this.pages = new Page[Math.toIntExact(Math.ceilDiv(size, Page.BYTES))];
    }

    public long base() {
        return base;
    }

    public long size() {
        return size;
    }

    public boolean holds(long address, long length) {
        long offset = address - base;
        return offset >= 0 && length >= 0 && offset <= size - length;
    }

    /** The page of an address that this region {@linkplain #holds holds}. */
    public Page page(long address) {
        int index = (int) ((address - base) >>> Integer.numberOfTrailingZeros(Page.BYTES));
        Page page = pages[index];
        if (page == null) {
            page = new Page((int) Math.min(Page.BYTES, size - (long) index * Page.BYTES));
            pages[index] = page;
        }
        return page;
    }

    /** Where an address lies in its page. */
    public int inPage(long address) {
        return (int) (address - base) & (Page.BYTES - 1);
    }

    public void write(long address, MemorySegment source) {
        forEachPiece(address, source.byteSize(), (page, at, done, count) -> {
            MemorySegment.copy(source, ValueLayout.JAVA_BYTE, done, page.bytes, at, count);
            page.markWritten(at, count);
        });
    }

    public void read(long address, MemorySegment target) {
        forEachPiece(
                address,
                target.byteSize(),
                (page, at, done, count) ->
                        MemorySegment.copy(page.bytes, at, target, ValueLayout.JAVA_BYTE, done, count));
    }

    /** Repeats the low {@code width} bytes of a value. */
    public void fill(long address, long length, int width, long value) {
        forEachPiece(address, length, (page, at, _, count) -> {
            for (int i = 0; i < count; i += width) {
                page.set(at + i, width, value);
            }
        });
    }

    /** Copies from another region. What was never written there counts as never written here. */
    public void copy(long address, Region source, long from, long length) {
        for (long i = 0; i < length; i++) {
            page(address + i).copyByte(inPage(address + i), source.page(from + i), source.inPage(from + i));
        }
    }

    /** An address in words. */
    public String describe(long address) {
        return "offset " + (address - base) + " of " + name + " (" + size + " bytes)";
    }

    private void forEachPiece(long address, long length, Piece piece) {
        for (long done = 0; done < length; ) {
            int at = inPage(address + done);
            int count = (int) Math.min(length - done, Page.BYTES - at);
            piece.accept(page(address + done), at, done, count);
            done += count;
        }
    }

    private interface Piece {
        void accept(Page page, int at, long done, int count);
    }
}
