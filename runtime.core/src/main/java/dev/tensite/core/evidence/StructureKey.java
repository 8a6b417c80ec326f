package dev.tensite.core.evidence;

import dev.tensite.program.Program;
import java.util.HexFormat;

/** What programs have in common when measurements of one speak for the others. */
public record StructureKey(long fingerprint, int sizeClass) {
    public static StructureKey of(Program program) {
        return new StructureKey(program.fingerprint(), program.sizeClass());
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(fingerprint) + "/" + sizeClass;
    }
}
