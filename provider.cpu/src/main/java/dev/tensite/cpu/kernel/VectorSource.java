package dev.tensite.cpu.kernel;

/** Makes vector kernels. Behind an interface because its classes cannot even load without the vector module. */
public interface VectorSource {
    /** Floats in a vector. */
    int lanes();

    Kernel create(KernelSpec spec);
}
