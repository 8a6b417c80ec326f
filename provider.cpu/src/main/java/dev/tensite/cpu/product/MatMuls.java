package dev.tensite.cpu.product;

import dev.tensite.ElementType;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.pipeline.Destination;
import dev.tensite.cpu.pipeline.Ending;
import dev.tensite.cpu.pipeline.Epilogue;
import dev.tensite.cpu.pipeline.Expression;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.pipeline.Typed;
import java.util.List;

/** Turns matrix products into commands. */
public final class MatMuls {
    private MatMuls() {}

    /** A product of floats with the given result shape. */
    public static Placed floats(Assembly assembly, Placed left, Placed right, int[] shape, Epilogue epilogue) {
        Typed result = epilogue.onFloats(left.type());
        Placed target = assembly.allocate(result.type(), shape);
        Ending ending = Ending.withBias(result.expression(), shape, shape.length - 1)
                .withAddend(target, Axes.natural(shape.length))
                .withBounds(assembly.constants());
        multiply(assembly, "matmul", left, Panels.of(assembly, right, rows(shape)), ending, false, target);
        return target;
    }

    /** An {@link IntegerMatMul}, computed exactly in floats. */
    public static Placed integers(Assembly assembly, List<Placed> operands, int[] shape, Epilogue epilogue) {
        Panels right = Panels.centred(assembly, operands.get(1), operands.get(3));
        if (right == null) {
            right = Panels.ofCentredBytes(assembly, centred(assembly, operands.get(1), operands.get(3)), rows(shape));
        }
        Typed sums = integerSums(right.largestColumn());
        Typed result = epilogue.apply(sums);
        Placed left = centred(assembly, operands.get(0), operands.get(2));
        Placed target = assembly.allocate(result.type(), shape);
        Ending ending = Ending.of(result.expression());
        multiply(assembly, "integer matmul", left, right, ending, sums.exact() == null, target);
        return target;
    }

    private static int rows(int[] shape) {
        return Layout.rowMajor(shape).leading(shape.length - 1).size();
    }

    /** The tile of a product of centred bytes: floats if no sum can outgrow them, else longs. */
    private static Typed integerSums(long largestColumn) {
        long bound = largestColumn * Panels.LARGEST_CENTRED_BYTE;
        return bound <= Typed.EXACT_LIMIT
                ? Typed.exactly(Expression.tile(false), ElementType.INT32, bound)
                : Typed.of(Expression.tile(true), ElementType.INT32);
    }

    /** Bytes less their zero points, as floats. */
    public static Placed centred(Assembly assembly, Placed bytes, Placed zero) {
        if (assembly.constants().scalar(zero) == 0) {
            return bytes;
        }
        Expression difference = Expression.apply(MapOp.SUB, Expression.of(bytes), Expression.of(zero));
        return Pipelines.evaluate(assembly, difference, ElementType.FLOAT32, bytes.shape());
    }

    private static void multiply(
            Assembly assembly,
            String name,
            Placed matrices,
            Panels right,
            Ending ending,
            boolean longSums,
            Placed target) {
        Placed left = Pipelines.unitAlong(assembly, matrices, matrices.rank() - 1);
        int rank = target.rank();
        Layout rows = target.layout().leading(rank - 1);
        Layout starts =
                left.layout().leading(left.rank() - 1).broadcast(rows.shape()).merged();
        // With one right operand for all, the batches are simply more rows.
        int height = right.count() == 1 ? rows.size() : target.extent(-2);
        boolean wholeVectors =
                !longSums && target.extent(-1) % assembly.geometry().lanes() == 0;
        Product product = new Product(
                assembly,
                new StridedRows(assembly.kernels(), left.region(), starts, height, right.shape()),
                right.broadcast(rows.leading(rank - 2).shape()),
                new Product.Batches(rows.size() / height, height, false),
                longSums,
                new Destination(
                        assembly, ending, target, Axes.natural(rank), wholeVectors, left.region(), right.region()));
        assembly.add(name, product);
    }
}
