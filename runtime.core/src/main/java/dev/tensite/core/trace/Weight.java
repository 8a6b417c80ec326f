package dev.tensite.core.trace;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.program.Constant;
import dev.tensite.program.Scope;
import java.util.Optional;
import java.util.function.Supplier;

/** A constant with a stable identity in a scope. It either holds its elements or computes them on request. */
final class Weight implements Constant {
    private final WeightScope scope;
    private final TensorType type;
    private final Supplier<Tensor> elements;
    private final int depth;

    Weight(WeightScope scope, TensorType type, Supplier<Tensor> elements, int depth) {
        this.scope = scope;
        this.type = type;
        this.elements = elements;
        this.depth = depth;
    }

    static Weight holding(WeightScope scope, Tensor tensor) {
        return new Weight(scope, tensor.type(), () -> tensor, 0);
    }

    /** How many operations lie between the constant and elements that are held. */
    static int depthOf(Constant constant) {
        return constant instanceof Weight weight ? weight.depth : 0;
    }

    WeightScope owner() {
        return scope;
    }

    @Override
    public TensorType type() {
        return type;
    }

    @Override
    public Tensor tensor() {
        return elements.get();
    }

    @Override
    public Optional<Scope> scope() {
        return Optional.of(scope);
    }
}
