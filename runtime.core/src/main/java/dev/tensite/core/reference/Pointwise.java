package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Bitcast;
import dev.tensite.program.Elementwise.Cast;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Select;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.site.CallContext;
import java.util.List;

/** The elementwise primitives. */
record Pointwise(List<Tensor> operands, TensorType result, CallContext context) {
    Tensor evaluate(Elementwise operation) {
        Tensor first = operands.getFirst();
        return switch (operation) {
            case Unary function -> unary(function);
            case Binary function -> binary(function);
            case Compare relation -> compare(relation);
            case Select _ -> select();
            case Cast cast when cast.target() != first.elementType() -> first.cast(cast.target());
            case Cast _, Bitcast _ -> Movement.copy(first, result);
            default -> throw Interpreter.notPrimitive(operation);
        };
    }

    private Tensor unary(Unary function) {
        Arithmetic arithmetic = arithmetic();
        Source operand = values(0);
        Sink sink = Sink.of(result, context);
        for (long left = result.size(); left > 0; left--) {
            sink.put(arithmetic.unary(function, operand.next()));
        }
        return sink.finish();
    }

    private Tensor binary(Binary function) {
        Arithmetic arithmetic = arithmetic();
        Source first = values(0);
        Source second = values(1);
        Sink sink = Sink.of(result, context);
        for (long left = result.size(); left > 0; left--) {
            sink.put(arithmetic.binary(function, first.next(), second.next()));
        }
        return sink.finish();
    }

    private Tensor compare(Compare relation) {
        Arithmetic arithmetic = arithmetic();
        Source first = values(0);
        Source second = values(1);
        Sink sink = Sink.of(result, context);
        for (long left = result.size(); left > 0; left--) {
            sink.put(arithmetic.compare(relation, first.next(), second.next()) ? 1 : 0);
        }
        return sink.finish();
    }

    private Tensor select() {
        Source condition = values(0);
        Source whenTrue = bits(1);
        Source whenFalse = bits(2);
        Sink sink = Sink.ofBits(result, context);
        for (long left = result.size(); left > 0; left--) {
            long yes = whenTrue.next();
            long no = whenFalse.next();
            sink.put(condition.next() != 0 ? yes : no);
        }
        return sink.finish();
    }

    private Arithmetic arithmetic() {
        return Arithmetic.of(operands.getFirst().elementType());
    }

    private Source values(int operand) {
        return broadcast(Elements.of(operands.get(operand)), operand);
    }

    private Source bits(int operand) {
        return broadcast(Elements.of(operands.get(operand)).asBits(), operand);
    }

    private Source broadcast(Elements elements, int operand) {
        Walk walk = Walk.broadcast(operands.get(operand).shape(), result.shape());
        return new Source(elements, walk, result.size(), context);
    }
}
