package dev.tensite.emulator.memory;

/** Something that a kernel did and that traps on a GPU, or whose result NVIDIA leaves undefined. */
public final class DeviceFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** How the driver reports a fault. */
    public enum Kind {
        ILLEGAL_ADDRESS,
        MISALIGNED_ADDRESS,
        TIMEOUT,
        /** A GPU would go on, with results that may differ from run to run. */
        UNDEFINED
    }

    private final Kind kind;

    public DeviceFault(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public static DeviceFault undefined(String message) {
        return new DeviceFault(Kind.UNDEFINED, message);
    }

    public Kind kind() {
        return kind;
    }

    /** The same fault, with the place where it happened in front of its message. */
    public DeviceFault at(String place) {
        return new DeviceFault(kind, place + ": " + getMessage());
    }
}
