package dev.tensite.cpu.memory;

import dev.tensite.cpu.kernel.Block;
import dev.tensite.program.Constant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of floats or longs: part of a call's arena, an array of its own that holds a constant, or the array of one of
 * a call's tensors.
 */
public final class Region {
    private final boolean wide;
    private final int size;
    private final @Nullable Constant constant;
    private float @Nullable [] floats;
    private long @Nullable [] longs;
    private int base;

    /** Which of the arrays that are {@linkplain Frame#attach attached} to a frame holds the elements, or -1. */
    private int slot = -1;

    private boolean borrowed;

    // The positions of the first and the last command that touch a region of the arena.
    int firstUse = -1;
    int lastUse = -1;

    /** Regions whose place this one may take, if the command that writes it is the last to read them. */
    List<Region> donors = List.of();

    private Region(boolean wide, int size, @Nullable Constant constant) {
        this.wide = wide;
        this.size = size;
        this.constant = constant;
    }

    /** A region of the arena, whose place is decided when the plan is complete. */
    public static Region temporary(boolean wide, int size) {
        return new Region(wide, size, null);
    }

    /** The floats of an input where they lie. Unlike any other region it has no slack, and must not be written. */
    public static Region borrowed(int slot, int size) {
        Region region = temporary(false, size);
        region.slot = slot;
        region.borrowed = true;
        return region;
    }

    /** Stands for a constant. It has no elements unless it is {@linkplain #share given} some. */
    public static Region of(Constant constant) {
        return new Region(
                Codec.isWide(constant.type().elementType()),
                (int) constant.type().size(),
                constant);
    }

    public static Region of(float[] array, int base, int size) {
        Region region = new Region(false, size, null);
        region.floats = array;
        region.base = base;
        return region;
    }

    public static Region of(long[] array, int size) {
        Region region = new Region(true, size, null);
        region.longs = array;
        return region;
    }

    /** Takes on the elements of a region that has its own array. */
    public void share(Region other) {
        floats = other.floats;
        longs = other.longs;
        base = other.base;
    }

    /** Declares that the one command that writes this region reads each element of another just before its own. */
    public void mayOverwrite(List<Region> others) {
        donors = others;
    }

    /** Gives a region of the arena's floats an array for itself instead, which each call attaches. */
    public void moveOut(int attached) {
        slot = attached;
    }

    public boolean isInArena() {
        return constant == null && !hasArray() && slot < 0;
    }

    public boolean isBorrowed() {
        return borrowed;
    }

    public boolean isWide() {
        return wide;
    }

    public int size() {
        return size;
    }

    public @Nullable Constant constant() {
        return constant;
    }

    public boolean hasArray() {
        return floats != null || longs != null;
    }

    /** The elements of a region that {@linkplain #hasArray has its own}. */
    public float[] ownFloats() {
        return Objects.requireNonNull(floats);
    }

    public float[] floats(Frame frame) {
        float[] own = floats;
        return own != null ? own : slot < 0 ? frame.floats() : frame.attached(slot);
    }

    public long[] longs(Frame frame) {
        long[] own = longs;
        return own != null ? own : frame.longs();
    }

    /** The array of either kind, for {@link System#arraycopy}. */
    public Object array(Frame frame) {
        return wide ? longs(frame) : floats(frame);
    }

    /** Where the region starts in its array. */
    public int base() {
        return base;
    }

    void placeAt(int start) {
        base = start;
    }

    /** Points a block at rows of this region. */
    public void point(Block block, Frame frame, int offset, int stride) {
        if (wide) {
            block.set(longs(frame), base + offset, stride);
        } else {
            block.set(floats(frame), base + offset, stride);
        }
    }
}
