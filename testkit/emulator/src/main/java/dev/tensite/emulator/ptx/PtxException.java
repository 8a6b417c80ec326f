package dev.tensite.emulator.ptx;

/** PTX that is wrong, or that uses something which the emulator does not implement. */
public final class PtxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PtxException(int line, String message) {
        super("line " + line + "; error: " + message);
    }
}
