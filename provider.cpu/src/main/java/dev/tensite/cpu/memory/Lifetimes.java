package dev.tensite.cpu.memory;

import dev.tensite.LimitExceededException;
import dev.tensite.core.graph.BufferPlan;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.KernelSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Records which commands touch which regions, and then gives regions that are never live together the same place. */
public final class Lifetimes {
    /** The collector starts a large array on a cache line, and its elements 16 bytes later. */
    static final int FIRST_ALIGNED = 12;

    static final int LINE = 16;

    private static final long MAX_LENGTH = KernelSpec.Tile.LONGEST_ARRAY - FIRST_ALIGNED - Block.SLACK;

    /** In the order of their first use. */
    private final List<Region> regions = new ArrayList<>();

    /** The position of the first command after the prologue. */
    private int start;

    /** From this position on, commands that use a region of the earlier ones make it last beyond the call. */
    public void endPrologue(int position) {
        start = position;
    }

    public boolean isOfPrologue(Region region) {
        return region.firstUse >= 0 && region.firstUse < start;
    }

    /** Whether the first command after the prologue touches a region. */
    public boolean isUsedFirst(Region region) {
        return region.firstUse == start;
    }

    /** Notes a use by the command at a position. Positions never decrease. */
    public void touch(Region region, int position) {
        if (region.firstUse < 0) {
            region.firstUse = position;
            regions.add(region);
        }
        region.lastUse = isOfPrologue(region) ? Integer.MAX_VALUE : position;
    }

    /** The commands from {@code first} to {@code end} repeat, so what they use from outside lives until the end. */
    public void repeat(int first, int end) {
        for (Region region : regions) {
            if (region.firstUse < first && region.lastUse >= first) {
                region.lastUse = Math.max(region.lastUse, end);
            }
        }
    }

    /** Places every region. */
    public ArenaSize place() {
        return new ArenaSize(place(false), place(true));
    }

    /** Takes a region that ends where this one begins out of the live ones. */
    private static @Nullable Region donorOf(Region region, Queue<Region> live) {
        for (Region donor : region.donors) {
            if (donor.lastUse == region.firstUse && donor.size() == region.size() && live.remove(donor)) {
                return donor;
            }
        }
        return null;
    }

    private int place(boolean wide) {
        BufferPlan plan = new BufferPlan(LINE);
        Queue<Region> live = new PriorityQueue<>(Comparator.comparingInt(region -> region.lastUse));
        for (Region region : regions) {
            if (region.isWide() != wide || !region.isInArena()) {
                continue;
            }
            while (!live.isEmpty() && live.element().lastUse < region.firstUse) {
                plan.release(live.remove().base() - FIRST_ALIGNED);
            }
            Region donor = donorOf(region, live);
            if (donor != null) {
                // Writing where it has just read, the command moves half as many cache lines.
                region.placeAt(donor.base());
                live.add(region);
                continue;
            }
            long start = plan.reserve(region.size());
            if (plan.size() > MAX_LENGTH) {
                throw new LimitExceededException("this call needs more than " + MAX_LENGTH
                        + " elements at once, the limit of the cpu site; use a smaller batch");
            }
            region.placeAt(FIRST_ALIGNED + (int) start);
            live.add(region);
        }
        return FIRST_ALIGNED + (int) plan.size() + Block.SLACK;
    }
}
