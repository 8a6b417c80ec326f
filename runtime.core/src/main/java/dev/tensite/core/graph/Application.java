package dev.tensite.core.graph;

import dev.tensite.TensorType;
import dev.tensite.program.Operation;
import java.util.List;

/**
 * An operation on symbols. Its results are the symbols with ids from {@code firstResult} on.
 *
 * @param work an estimate of its scalar operations
 */
public record Application(
        Operation operation,
        List<Symbol> operands,
        int firstResult,
        List<TensorType> resultTypes,
        String label,
        long work) {}
