package dev.tensite.core.composite;

import dev.tensite.TensorType;
import dev.tensite.core.graph.TypeRules;
import dev.tensite.core.graph.Work;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Conv;
import dev.tensite.program.MatMul;
import dev.tensite.program.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * A product or convolution whose result goes through a chain while it is still in cache. The node's first {@code
 * anchorInputs} operands are the anchor's. The chain's register 0 is the anchor's result, and its other inputs are the
 * node's remaining operands, none of which enlarges that result.
 *
 * @param anchor a {@link MatMul}, an {@link IntegerMatMul} or a {@link Conv}
 */
public record WithEpilogue(Operation anchor, int anchorInputs, Chain epilogue) implements Composite {
    public static final String ID = "with_epilogue";

    @Override
    public String id() {
        return ID;
    }

    /** The type of the anchor's result, given all operands of the node. */
    public TensorType anchorType(List<TensorType> operands) {
        List<TensorType> own = operands.subList(0, anchorInputs);
        return anchor instanceof Composite composite ? composite.resultType(own) : TypeRules.resultOf(anchor, own);
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        return anchorType(operands).with(epilogue.steps().getLast().type());
    }

    @Override
    public Term decompose(List<Term> operands) {
        List<Term> registers = new ArrayList<>(operands.subList(anchorInputs, operands.size()));
        registers.addFirst(operands.getFirst().trace().apply(anchor, operands.subList(0, anchorInputs)));
        return epilogue.decompose(registers);
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        Operation product = anchor instanceof Conv ? anchor : new MatMul();
        return Work.of(product, operands, result) + epilogue.work(operands, result);
    }
}
