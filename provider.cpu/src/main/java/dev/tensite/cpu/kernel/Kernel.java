package dev.tensite.cpu.kernel;

/** An inner loop. {@link KernelSpec} says what each kind computes and which of the arguments it reads. */
@FunctionalInterface
public interface Kernel {
    void run(Arguments arguments);
}
