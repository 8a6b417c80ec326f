package dev.tensite.testkit;

import dev.tensite.core.composite.Gelu;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Ints;

/** The elementwise steps that follow a product or a convolution in models, and that sites fuse into it. */
enum Epilogue {
    BIAS,
    RELU,
    CLIP,
    LEAKY_RELU,
    SILU,
    HARD_SWISH,
    GELU,
    TANH,
    BATCH_NORM,
    RESIDUAL,
    REVERSED_OPERANDS,
    BROADCAST_GATE;

    /** Biases and scales run along the given axis. */
    Term after(Term product, int axis, Operands given) {
        int[] perChannel = Ints.repeat(1, product.rank()).toArray();
        perChannel[Shapes.axis(axis, product.rank())] = product.extent(axis);
        Term x = product.add(given.weight(perChannel));
        return switch (this) {
            case BIAS -> x;
            case RELU -> x.max(0);
            case CLIP -> x.max(-0.25).min(0.5);
            case LEAKY_RELU -> x.lessThan(x.scalar(0)).select(x.mul(0.1), x);
            case SILU -> x.mul(x.sigmoid());
            case HARD_SWISH -> x.mul(x.mul(1.0 / 6).add(0.5).min(1).max(0));
            case GELU -> Gelu.of(x, false);
            case TANH -> x.tanh();
            case BATCH_NORM -> x.mul(given.weight(perChannel)).add(given.weight(perChannel));
            case RESIDUAL -> x.add(given.input(x.shape())).max(0);
            case REVERSED_OPERANDS ->
                given.input(x.shape()).sub(x.scalar(1).div(x.abs().add(1)));
            case BROADCAST_GATE ->
                x.mul(given.input(perChannel)).add(given.input(x.extent(-1))).sub(given.input());
        };
    }
}
