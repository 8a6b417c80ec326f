package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.memory.AddressSpace;
import dev.tensite.emulator.memory.DeviceFault;
import dev.tensite.emulator.memory.Page;
import dev.tensite.emulator.memory.RaceWatch;
import dev.tensite.emulator.memory.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The memory operand of an instruction, which checks each thread's access.
 *
 * @param base the slot of the address
 * @param addressMask the bits in which the address and its offset are added
 * @param size the bytes of one element
 * @param width the bytes of the whole access, and so its alignment
 */
record Access(Space space, int base, long offset, long addressMask, int size, int width) {
    void load(Block block, Lanes lanes, int[] targets, boolean cached) {
        long[] addresses = block.read(base, lanes);
        var rows = new long[targets.length][];
        Arrays.setAll(rows, i -> block.write(targets[i], lanes));
        int[] places = block.scratch();
        int[] runs = lanes.runs();
        Region region = null;
        for (int run = 0; run < runs.length; run += 2) {
            // Neighbouring threads mostly read one page, so each step below is one tight loop over such a stretch.
            for (int from = runs[run], to; from < runs[run + 1]; from = to) {
                long address = (addresses[from] + offset) & addressMask;
                region = locate(block.memory(space), region, address, from);
                Page page = region.page(address);
                long pageStart = address - region.inPage(address);
                to = stretch(addresses, from, runs[run + 1], pageStart, page, places);
                if (to == from) {
                    throw uninitialised(region, address, from);
                }
                block.watch(space).read(region, page, places, from, to, width, cached);
                for (int i = 0; i < rows.length; i++) {
                    page.gather(places, i * size, size, rows[i], from, to);
                }
            }
        }
    }

    /** Notes where in a page threads read, up to the first that reads elsewhere or wrongly, and gives that thread. */
    private int stretch(long[] addresses, int from, int end, long pageStart, Page page, int[] places) {
        int last = page.size() - width;
        for (int thread = from; thread < end; thread++) {
            long at = ((addresses[thread] + offset) & addressMask) - pageStart;
            if ((at | (last - at)) < 0 || (at & (width - 1)) != 0 || !page.isWritten((int) at, width)) {
                return thread;
            }
            places[thread] = (int) at;
        }
        return end;
    }

    void store(Block block, Lanes lanes, int[] sources, boolean corrupt) {
        long[] addresses = block.read(base, lanes);
        var rows = new long[sources.length][];
        Arrays.setAll(rows, i -> block.read(sources[i], lanes));
        AddressSpace memory = block.memory(space);
        RaceWatch watch = block.watch(space);
        long mask = -1L >>> -(size * Byte.SIZE);
        int[] runs = lanes.runs();
        Region region = null;
        for (int run = 0; run < runs.length; run += 2) {
            for (int thread = runs[run]; thread < runs[run + 1]; thread++) {
                long address = (addresses[thread] + offset) & addressMask;
                region = locate(memory, region, address, thread);
                Page page = region.page(address);
                for (int i = 0, at = region.inPage(address); i < rows.length; i++, at += size) {
                    long value = corrupt ? Floats.bits(2 * Floats.f32(rows[i][thread]) + 1) : rows[i][thread] & mask;
                    watch.write(region, page, at, size, thread, value != page.get(at, size));
                    page.set(at, size, value);
                }
            }
        }
    }

    /** An atomic operation, which races with nothing. The function gets the old value and both operands. */
    void update(Block block, Lanes lanes, Scalar function, int target, int first, int second) {
        long[] addresses = block.read(base, lanes);
        long[] b = block.read(first, lanes);
        long[] c = block.read(second, lanes);
        long[] result = block.write(target, lanes);
        for (int thread = 0; thread < result.length; thread++) {
            if (lanes.contains(thread)) {
                long address = (addresses[thread] + offset) & addressMask;
                Region region = locate(block.memory(space), null, address, thread);
                Page page = region.page(address);
                if (!page.isWritten(region.inPage(address), width)) {
                    throw uninitialised(region, address, thread);
                }
                long old = page.get(region.inPage(address), size);
                page.set(region.inPage(address), size, function.apply(old, b[thread], c[thread]));
                result[thread] = old;
            }
        }
    }

    private Region locate(AddressSpace memory, @Nullable Region last, long address, int thread) {
        try {
            Region region = last != null && last.holds(address, width) ? last : memory.find(address, width);
            // The base matters too, where a variable promises less alignment than the access needs.
            if (((address | region.base()) & (width - 1)) != 0) {
                throw new DeviceFault(
                        DeviceFault.Kind.MISALIGNED_ADDRESS,
                        region.describe(address) + " is not aligned to " + width + " bytes");
            }
            return region;
        } catch (DeviceFault fault) {
            throw fault.at("thread " + thread);
        }
    }

    private static DeviceFault uninitialised(Region region, long address, int thread) {
        return DeviceFault.undefined("reads uninitialised memory at " + region.describe(address))
                .at("thread " + thread);
    }
}
