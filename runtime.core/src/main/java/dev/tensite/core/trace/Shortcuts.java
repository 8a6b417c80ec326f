package dev.tensite.core.trace;

import dev.tensite.TensorType;
import dev.tensite.core.graph.Application;
import dev.tensite.core.graph.Symbol;
import dev.tensite.program.Concat;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Operation;
import dev.tensite.program.Pad;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.View;
import java.util.List;

/** Spots data movement that does nothing, and merges consecutive reshapes. */
final class Shortcuts {
    private Shortcuts() {}

    /** An operation with the operands that it reads after merging. */
    record Merged(Operation operation, List<Symbol> operands) {
        boolean isIdentity(TensorType result) {
            return Shortcuts.isIdentity(operation, operands, result);
        }
    }

    /** Whether the result is the first operand. */
    static boolean isIdentity(Operation operation, List<Symbol> operands, TensorType result) {
        if (operands.isEmpty() || !operands.getFirst().type().equals(result)) {
            return false;
        }
        return switch (operation) {
            case Reshape _, Pad _, Concat _, Reduce _, Elementwise.Cast _, Elementwise.Bitcast _ -> true;
            case View view -> Views.isDense(view, result.size());
            default -> false;
        };
    }

    /** Both a view and a reshape read their operand as flat memory, so a reshape before either can be skipped. */
    static Merged merge(Operation operation, List<Symbol> operands) {
        Application producer = operation instanceof Reshape || operation instanceof View
                ? operands.getFirst().producer()
                : null;
        if (producer != null && producer.operation() instanceof Reshape) {
            return new Merged(operation, producer.operands());
        }
        return new Merged(operation, operands);
    }
}
