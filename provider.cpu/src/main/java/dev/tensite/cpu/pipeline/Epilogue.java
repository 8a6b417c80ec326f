package dev.tensite.cpu.pipeline;

import dev.tensite.ElementType;

/** The elementwise steps, perhaps none, that follow a command. */
public interface Epilogue {
    /** No steps. */
    Epilogue NONE = tile -> tile;

    Typed apply(Typed tile);

    /** The steps on a tile of float results, which are first rounded to their type. */
    default Typed onFloats(ElementType type) {
        return apply(Typed.rounded(Expression.tile(false), type));
    }
}
