package dev.tensite.core.reference;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.program.Concat;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Gather;
import dev.tensite.program.Iota;
import dev.tensite.program.Loop;
import dev.tensite.program.MatMul;
import dev.tensite.program.Operation;
import dev.tensite.program.Pad;
import dev.tensite.program.Program;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.Scan;
import dev.tensite.program.Scatter;
import dev.tensite.program.Sort;
import dev.tensite.program.Value;
import dev.tensite.program.View;
import dev.tensite.program.WindowReduce;
import dev.tensite.program.WrapIndex;
import dev.tensite.site.CallContext;
import java.util.ArrayList;
import java.util.List;

/** Computes primitives, and programs of them, on the calling thread. Types and shapes are taken as already checked. */
public final class Interpreter {
    private Interpreter() {}

    /**
     * Computes one primitive. No result shares memory with an operand.
     *
     * @param label starts the message of an error
     * @throws BadRequestException if an index is out of range
     * @throws UnsupportedException if the operation is no primitive
     */
    public static List<Tensor> evaluate(
            Operation operation,
            List<Tensor> operands,
            List<TensorType> resultTypes,
            String label,
            CallContext context) {
        context.checkpoint();
        if (operation instanceof Loop loop) {
            return Trips.run(loop, operands, resultTypes, context);
        }
        TensorType result = resultTypes.getFirst();
        // Indices are checked even when the slices that they pick are empty.
        Indexing indexing = new Indexing(result, label, context);
        Tensor tensor = switch (operation) {
            case Iota _ -> indexing.iota();
            case WrapIndex wrap -> indexing.wrapIndex(wrap, operands.get(0));
            case Gather gather -> indexing.gather(gather, operands.get(0), operands.get(1));
            case Scatter scatter -> indexing.scatter(scatter, operands.get(0), operands.get(1), operands.get(2));
            default -> result.size() == 0 ? Tensor.zeros(result) : nonEmpty(operation, operands, result, context);
        };
        return List.of(tensor);
    }

    /** Runs a program of primitives on inputs of its types. No output shares memory with a constant. */
    public static List<Tensor> run(Program program, List<Tensor> inputs, CallContext context) {
        List<Tensor> outputs = new ArrayList<>(Schedule.once(program).run(inputs, context));
        for (int i = 0; i < outputs.size(); i++) {
            Value value = program.outputs().get(i);
            if (value.constant().isPresent()) {
                outputs.set(i, Movement.copy(outputs.get(i), value.type()));
            }
        }
        return List.copyOf(outputs);
    }

    private static Tensor nonEmpty(Operation operation, List<Tensor> operands, TensorType result, CallContext context) {
        Tensor first = operands.getFirst();
        return switch (operation) {
            case Elementwise elementwise -> new Pointwise(operands, result, context).evaluate(elementwise);
            case Reduce reduce -> new Lines(first, result, context).reduce(reduce);
            case Scan scan -> new Lines(first, result, context).scan(scan);
            case Sort sort -> new Lines(first, result, context).sort(sort);
            case MatMul _ -> Product.matMul(first, operands.get(1), result, context);
            case Conv conv -> Product.conv(conv, first, operands.get(1), result, context);
            case WindowReduce reduce -> Pooling.evaluate(reduce, first, result, context);
            case View view -> Movement.view(view, first, result, context);
            case Reshape _ -> Movement.copy(first, result);
            case Concat concat -> Movement.concat(concat, operands, result, context);
            case Pad pad -> Movement.pad(pad, first, operands.get(1), result, context);
            default -> throw notPrimitive(operation);
        };
    }

    static UnsupportedException notPrimitive(Operation operation) {
        return new UnsupportedException(
                "the reference interpreter has only primitives, and " + operation.id() + " is none; expand it first");
    }
}
