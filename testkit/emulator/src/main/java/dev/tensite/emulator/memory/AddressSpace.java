package dev.tensite.emulator.memory;

import java.util.HashMap;
import java.util.Map;

/** Regions, far enough apart that an overrun of one never lands in another. An address is never used twice. */
public final class AddressSpace {
    private static final int GLOBAL_SLOT_BITS = 40;
    private static final int SHARED_SLOT_BITS = 24;
    private static final long SLOTS_PER_DEVICE = 1 << 20;

    private final int slotBits;
    private final long slotsBefore;
    private final Map<Long, Region> regions = new HashMap<>();
    private long slots;

    private AddressSpace(int slotBits, long slotsBefore) {
        this.slotBits = slotBits;
        this.slotsBefore = slotsBefore;
        this.slots = slotsBefore;
    }

    /** A device's memory. No two devices have an address in common. */
    public static AddressSpace global(int device) {
        return new AddressSpace(GLOBAL_SLOT_BITS, device * SLOTS_PER_DEVICE);
    }

    /** A space with 32-bit addresses. The same variables in the same order get the same addresses. */
    public static AddressSpace shared() {
        return new AddressSpace(SHARED_SLOT_BITS, 0);
    }

    /**
     * Adds a region that has the given alignment and no better. A global one starts just below a multiple of 4 GiB,
     * which exposes address arithmetic in 32 bits.
     */
    public Region add(String name, long size, int alignment) {
        slots++;
        var region = new Region(name, (slots << slotBits) + (1L << (slotBits - 8)) - alignment, size);
        regions.put(slots, region);
        return region;
    }

    public void remove(Region region) {
        regions.remove(region.base() >>> slotBits);
    }

    /**
     * The region that holds a range.
     *
     * @throws DeviceFault if none does
     */
    public Region find(long address, long length) {
        long slot = address >>> slotBits;
        Region region = regions.get(slot);
        if (region != null && region.holds(address, length)) {
            return region;
        }
        String place;
        if (region != null) {
            place = region.describe(address) + " are out of bounds";
        } else {
            place = "0x" + Long.toHexString(address)
                    + (slot > slotsBefore && slot <= slots ? " were freed" : " are not allocated");
        }
        throw new DeviceFault(DeviceFault.Kind.ILLEGAL_ADDRESS, length + " bytes at " + place);
    }
}
