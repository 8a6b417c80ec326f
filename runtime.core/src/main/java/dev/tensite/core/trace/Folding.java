package dev.tensite.core.trace;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Literal;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.program.Concat;
import dev.tensite.program.Constant;
import dev.tensite.program.Elementwise;
import dev.tensite.program.MatMul;
import dev.tensite.program.Operation;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.View;
import dev.tensite.site.CallContext;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a primitive whose operands are all constant.
 *
 * <p>Work on weights yields a derived weight, the same one in every trace. Work that may depend on an input's shape
 * yields a literal if it is small, and otherwise stays in the program.
 */
final class Folding {
    /** Up to this many elements a constant is identified by its value, and is always folded to a literal. */
    static final int TINY = 64;

    private static final int SMALL = 4096;
    private static final long SMALL_WORK = 1 << 16;

    /** Folding is slow and answers to no deadline, so more work than this is left to the site. */
    private static final long MAX_WORK = 1L << 31;

    /** Larger derived weights are computed on request, so that only the sites' own copies take memory. */
    private static final int HELD = 1 << 14;

    /** Bounds the recursion, and the repeated work in diamonds, behind one request. */
    private static final int MAX_DEPTH = 8;

    private record Derivation(Operation operation, List<Object> operands) {}

    private final Operation operation;
    private final List<Constant> operands;
    private final TensorType result;
    private final String label;

    Folding(Operation operation, List<Constant> operands, TensorType result, String label) {
        this.operation = operation;
        this.operands = operands;
        this.result = result;
        this.label = label;
    }

    /**
     * Returns the constant result, or null if the operation should run in each call.
     *
     * @param onWeights whether the front end vouches that nothing here depends on an input's shape
     */
    @Nullable
    Constant fold(WeightScope fallback, boolean onWeights, long work) {
        if (result.size() > TINY && work <= MAX_WORK && (onWeights || isShapeIndependent())) {
            Weight derived = derive(fallback);
            if (derived != null) {
                return derived;
            }
        }
        boolean cheap = result.size() <= SMALL && work <= SMALL_WORK;
        for (Constant operand : operands) {
            cheap &= Weight.depthOf(operand) == 0;
        }
        return cheap ? new Literal(evaluate()) : null;
    }

    /** True for operations that use all of a weight and do not spread it; slices and lookups follow an input's shape. */
    private boolean isShapeIndependent() {
        long largestWeight = 0;
        boolean allWeights = true;
        for (Constant operand : operands) {
            if (operand instanceof Weight) {
                largestWeight = Math.max(largestWeight, operand.type().size());
            } else if (operand.type().size() > TINY) {
                return false;
            } else {
                allWeights = false;
            }
        }
        return switch (operation) {
            case Elementwise _, Reshape _, View _ -> result.size() == largestWeight;
            case Reduce _, Concat _, MatMul _ -> allWeights;
            default -> false;
        };
    }

    private @Nullable Weight derive(WeightScope fallback) {
        List<Object> key = new ArrayList<>();
        Set<WeightScope> owners = new HashSet<>();
        int deepest = 0;
        for (Constant operand : operands) {
            if (operand instanceof Weight weight) {
                key.add(weight);
                owners.add(weight.owner());
            } else {
                key.add(operand.tensor());
            }
            deepest = Math.max(deepest, Weight.depthOf(operand));
        }
        WeightScope scope = owners.size() == 1 ? owners.iterator().next() : fallback;
        Derivation derivation = new Derivation(operation, key);
        if (operation instanceof Reshape && deepest == 0) {
            return scope.remember(derivation, 0, () -> scope.hold(evaluate()));
        }
        if (deepest >= MAX_DEPTH || result.size() <= HELD) {
            return scope.remember(derivation, result.byteSize(), () -> Weight.holding(scope, evaluate()));
        }
        if (result.byteSize() > Runtime.getRuntime().maxMemory() / 4) {
            return null;
        }
        int depth = deepest + 1;
        return scope.remember(derivation, 0, () -> new Weight(scope, result, this::evaluate, depth));
    }

    private Tensor evaluate() {
        if (operation instanceof Reshape) {
            return operands.getFirst().tensor().reshape(result.shape());
        }
        if (scalesRows()) {
            return scaledRows();
        }
        List<Tensor> tensors = new ArrayList<>(operands.size());
        for (Constant operand : operands) {
            tensors.add(operand.tensor());
        }
        return Interpreter.evaluate(operation, tensors, List.of(result), label, CallContext.unobserved())
                .getFirst();
    }

    /** This is how a batch norm goes into a convolution, so it meets nearly every weight of such a network. */
    private boolean scalesRows() {
        if (operation != Elementwise.Binary.MUL || result.elementType() != ElementType.FLOAT32 || result.rank() < 2) {
            return false;
        }
        TensorType factors = operands.get(1).type();
        return operands.getFirst().type().equals(result)
                && factors.rank() == result.rank()
                && factors.size() == factors.extent(0);
    }

    /** What the interpreter would give, several times faster. */
    private Tensor scaledRows() {
        float[] elements = operands.getFirst().tensor().toFloatArray();
        float[] factors = operands.get(1).tensor().toFloatArray();
        int length = elements.length / factors.length;
        for (int row = 0; row < factors.length; row++) {
            scale(elements, row * length, (row + 1) * length, factors[row]);
        }
        return TensorMemory.adopt(result, MemorySegment.ofArray(elements));
    }

    private static void scale(float[] elements, int from, int to, float factor) {
        for (int i = from; i < to; i++) {
            elements[i] *= factor;
        }
    }
}
