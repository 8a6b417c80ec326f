package dev.tensite.cpu.kernel;

import java.util.concurrent.atomic.AtomicLong;

/** Holds the best version of one kernel that is ready. */
public final class KernelSlot implements Kernel {
    private final KernelSpec spec;
    private final AtomicLong coldNanos = new AtomicLong();
    private volatile Kernel current;
    private volatile boolean warm;

    /** Whether the {@link Warmer} has taken it on. */
    volatile boolean requested;

    KernelSlot(KernelSpec spec, Kernel first) {
        this.spec = spec;
        current = first;
    }

    /** A slot that adds up the time spent in its first version, so that the costliest can be warmed first. */
    static KernelSlot timing(KernelSpec spec, Kernel first) {
        KernelSlot slot = new KernelSlot(spec, first);
        slot.current = arguments -> {
            long start = System.nanoTime();
            first.run(arguments);
            slot.coldNanos.addAndGet(System.nanoTime() - start);
        };
        return slot;
    }

    /** A slot whose better version is worth warming only if it is in use, and not in a hurry. */
    static KernelSlot offering(KernelSpec spec, Kernel first, Warmer warmer) {
        KernelSlot slot = new KernelSlot(spec, first);
        slot.current = arguments -> {
            warmer.offer(slot);
            first.run(arguments);
        };
        return slot;
    }

    KernelSpec spec() {
        return spec;
    }

    void replace(Kernel better) {
        current = better;
        warm = true;
    }

    long coldNanos() {
        return coldNanos.get();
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
