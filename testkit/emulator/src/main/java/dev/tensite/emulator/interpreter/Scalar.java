package dev.tensite.emulator.interpreter;

/** What an instruction computes for one thread, from and to zero-extended bits. It ignores operands it lacks. */
interface Scalar {
    long apply(long a, long b, long c);
}
