package dev.tensite.core.evidence;

import dev.tensite.ElementType;
import dev.tensite.program.Concat;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Gather;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Pad;
import dev.tensite.program.Program;
import dev.tensite.program.Reshape;
import dev.tensite.program.Sort;
import dev.tensite.program.Value;
import dev.tensite.program.View;
import java.util.List;

/**
 * How far a value may differ between two correct sites, judging by the operations that lead to it.
 *
 * @param rounded whether float arithmetic lies before it
 * @param stepped whether such arithmetic feeds a discontinuous operation before it
 * @param tolerance the relative tolerance of the least precise float type before it
 */
record Sensitivity(boolean rounded, boolean stepped, double tolerance) {
    private static final Sensitivity EXACT = new Sensitivity(false, false, 0);

    static List<Sensitivity> ofOutputs(Program program) {
        return ofOutputs(program, EXACT);
    }

    private static List<Sensitivity> ofOutputs(Program program, Sensitivity ofInputs) {
        Sensitivity[] values = new Sensitivity[program.values().size()];
        for (Value value : program.values()) {
            Sensitivity own =
                    new Sensitivity(false, false, toleranceOf(value.type().elementType()));
            values[value.id()] = value.constant().isPresent() ? own : own.join(ofInputs);
        }
        for (Node node : program.nodes()) {
            List<Value> sources = Kink.of(node)
                    .map(compared -> List.of(compared, node.input(1), node.input(2)))
                    .orElse(node.inputs());
            Sensitivity operands =
                    sources.stream().map(input -> values[input.id()]).reduce(EXACT, Sensitivity::join);
            Sensitivity result = operands.through(node);
            node.outputs().forEach(output -> values[output.id()] = values[output.id()].join(result));
        }
        return program.outputs().stream().map(output -> values[output.id()]).toList();
    }

    private Sensitivity through(Node node) {
        if (node.operation() instanceof Loop loop) {
            // One trip's rounding is the next one's input.
            return ofOutputs(loop.body(), new Sensitivity(true, stepped, tolerance)).stream()
                    .reduce(this, Sensitivity::join);
        }
        boolean toFloat = node.output().type().elementType().isFloat();
        boolean fromFloat =
                !node.inputs().isEmpty() && node.input(0).type().elementType().isFloat();
        boolean step = switch (node.operation()) {
            case Elementwise.Unary unary -> unary == Elementwise.Unary.FLOOR || unary == Elementwise.Unary.ROUND;
            case Elementwise.Binary binary -> binary == Elementwise.Binary.REM;
            case Elementwise.Compare _, Elementwise.Bitcast _, Sort _ -> true;
            case Elementwise.Cast _ -> !toFloat;
            default -> false;
        };
        boolean copies = switch (node.operation()) {
            case View _, Reshape _, Concat _, Pad _, Gather _, Elementwise.Select _, Elementwise.Cast _ -> true;
            default -> false;
        };
        return new Sensitivity(rounded || (toFloat && !copies), stepped || (step && fromFloat && rounded), tolerance);
    }

    private Sensitivity join(Sensitivity other) {
        return new Sensitivity(
                rounded || other.rounded, stepped || other.stepped, Math.max(tolerance, other.tolerance));
    }

    /** Wide enough for the errors of a deep network to add up. */
    private static double toleranceOf(ElementType type) {
        if (!type.isFloat()) {
            return 0;
        }
        return switch (type.byteSize()) {
            case 8 -> 1e-9;
            case 4 -> 1e-3;
            default -> type == ElementType.FLOAT16 ? 0.03 : 0.12;
        };
    }
}
