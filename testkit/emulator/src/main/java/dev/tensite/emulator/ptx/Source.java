package dev.tensite.emulator.ptx;

import java.util.List;

/**
 * A module as written.
 *
 * @param version the PTX version times ten: 70 for {@code .version 7.0}
 * @param target the compute capability times ten: 75 for {@code sm_75}
 */
public record Source(int version, int target, List<Entry> entries) {
    /** Reads a module, or throws a {@link PtxException} with the line of the first error. */
    public static Source parse(String text) {
        return new Parser(new Tokens(text)).module();
    }
}
