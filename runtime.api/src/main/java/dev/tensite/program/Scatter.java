package dev.tensite.program;

import java.util.Optional;

/**
 * Operands are data {@code [N, rest...]}, int64 indices {@code [K]} and updates {@code [K, rest...]}. The result is
 * the data with each update, in order, folded into the slice at its index, or replacing that slice if there is no
 * fold. Indices are wrapped and checked as by {@link WrapIndex}.
 */
public record Scatter(Optional<Fold> fold) implements Operation {
    @Override
    public String id() {
        return "scatter";
    }
}
