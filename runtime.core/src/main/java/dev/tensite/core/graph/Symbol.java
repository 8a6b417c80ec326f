package dev.tensite.core.graph;

import dev.tensite.TensorType;
import dev.tensite.program.Constant;
import org.jspecify.annotations.Nullable;

/** A value of a graph that is still being built: an input, a constant or the result of an application. */
public final class Symbol {
    private final int id;
    private final TensorType type;
    private final int loopDepth;
    private final @Nullable Application producer;
    private @Nullable Constant constant;

    /**
     * Creates a symbol.
     *
     * @param id counts the symbols of one trace, so that a producer's operands have lower ids than its results
     * @param loopDepth the nesting depth of the innermost loop whose trips this value depends on, or 0
     */
    public Symbol(int id, TensorType type, int loopDepth, @Nullable Application producer) {
        this.id = id;
        this.type = type;
        this.loopDepth = loopDepth;
        this.producer = producer;
    }

    public int id() {
        return id;
    }

    public TensorType type() {
        return type;
    }

    public int loopDepth() {
        return loopDepth;
    }

    /** Null for an input, and for a constant even if it was once computed. */
    public @Nullable Application producer() {
        return constant == null ? producer : null;
    }

    public @Nullable Constant constant() {
        return constant;
    }

    /** Makes this a constant in every graph that is cut from now on. */
    public void settle(Constant value) {
        constant = value;
    }
}
