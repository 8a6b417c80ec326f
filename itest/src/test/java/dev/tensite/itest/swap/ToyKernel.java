package dev.tensite.itest.swap;

/** The one kernel of the toy site. Tests compile other versions of it. */
final class ToyKernel {
    private ToyKernel() {}

    static float negate(float value) {
        return -value;
    }
}
