package dev.tensite.modeled;

import java.util.Locale;

/** What a modeled device can get wrong. */
public enum Fault {
    /** Preparing a program fails. */
    ASSEMBLY_FAILURE,
    /** A run finds no memory, whatever the limit is. */
    OUT_OF_MEMORY,
    /** A run fails before it computes. */
    LAUNCH_ERROR,
    /** A run stalls without looking at its deadline, as a call into a driver does, and then loses the device. */
    HANG,
    /** A run finds the device gone. */
    DEVICE_LOSS,
    /** A run computes, and then cannot copy its outputs back. */
    FAILED_READBACK,
    /** A run silently returns its outputs doubled. */
    WRONG_NUMBERS,
    /** A run silently returns its outputs with the last row of each left at zero. */
    ZEROED_ROW;

    /** The name in a {@link Behaviour}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
