package dev.tensite.cpu.kernel;

/** Holds the best version of one kernel that is ready. */
public final class KernelSlot implements Kernel {
    private final KernelSpec spec;
    private volatile Kernel current;
    private volatile boolean warm;

    KernelSlot(KernelSpec spec, Kernel first) {
        this.spec = spec;
        current = first;
    }

    KernelSpec spec() {
        return spec;
    }

    void replace(Kernel better) {
        current = better;
        warm = true;
    }

    boolean isWarm() {
        return warm;
    }

    /**
     * All kernels are called from this one place, so the compiler sees many targets and inlines none. Inlined into a
     * large caller, a vector kernel would exhaust the inlining budget and box its vectors.
     */
    @Override
    public void run(Arguments arguments) {
        current.run(arguments);
    }
}
