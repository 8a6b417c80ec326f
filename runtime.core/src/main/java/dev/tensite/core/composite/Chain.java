package dev.tensite.core.composite;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Elementwise steps that run together, with no tensor between them. Registers are numbered: first the node's operands,
 * which broadcast, then the result of each step. The last step gives the node's result, and every step's result has
 * that shape.
 */
public record Chain(int inputs, List<Step> steps) implements Composite {
    public static final String ID = "chain";

    /** An operation on earlier registers, and the element type of its result. */
    public record Step(Elementwise operation, Ints operands, ElementType type) {}

    @Override
    public String id() {
        return ID;
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        int[] shape = {};
        for (TensorType operand : operands) {
            shape = Shapes.broadcast(shape, operand.shape());
        }
        return TensorType.of(steps.getLast().type(), shape);
    }

    @Override
    public Term decompose(List<Term> operands) {
        List<Term> registers = new ArrayList<>(operands);
        for (Step step : steps) {
            List<Term> read = Arrays.stream(step.operands().toArray())
                    .mapToObj(registers::get)
                    .toList();
            registers.add(operands.getFirst().trace().apply(step.operation(), read));
        }
        return registers.getLast();
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        return steps.size() * result.size();
    }
}
