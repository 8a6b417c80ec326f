package dev.tensite.program;

import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What a node computes, with its attributes. Axes are never negative. Operands have one element type unless an
 * operation says otherwise; integer arithmetic wraps, and each float result is rounded to its type.
 */
@ProviderType
public interface Operation {
    /** The ids of the primitives of API version 1.0. This set never grows, so a card may list it. */
    Set<String> PRIMITIVES = Set.of(
            "neg",
            "abs",
            "floor",
            "round",
            "sqrt",
            "exp",
            "expm1",
            "log",
            "log1p",
            "sin",
            "cos",
            "atan",
            "tanh",
            "erf",
            "sigmoid",
            "not",
            "add",
            "sub",
            "mul",
            "div",
            "rem",
            "pow",
            "min",
            "max",
            "and",
            "or",
            "xor",
            "shift_left",
            "shift_right",
            "equal",
            "less",
            "less_equal",
            "select",
            "cast",
            "bitcast",
            "iota",
            "reduce",
            "matmul",
            "conv",
            "window_reduce",
            "view",
            "reshape",
            "concat",
            "pad",
            "wrap_index",
            "gather",
            "scatter",
            "sort",
            "scan",
            "loop");

    /** The name under which a site's card lists the operation. */
    String id();
}
