package dev.tensite.core.graph;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.program.Constant;
import dev.tensite.program.Scope;
import java.util.Optional;

/** A constant that belongs to one program. */
public final class Literal implements Constant {
    private final Tensor tensor;

    public Literal(Tensor tensor) {
        this.tensor = tensor;
    }

    @Override
    public TensorType type() {
        return tensor.type();
    }

    @Override
    public Tensor tensor() {
        return tensor;
    }

    @Override
    public Optional<Scope> scope() {
        return Optional.empty();
    }
}
