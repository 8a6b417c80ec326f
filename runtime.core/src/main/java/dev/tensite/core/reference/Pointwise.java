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
        return Blocks.map(List.of(values(0)), Elements.allocate(result), result, (words, count) -> {
            for (int i = 0; i < count; i++) {
                words[0][i] = arithmetic.unary(function, words[0][i]);
            }
        });
    }

    private Tensor binary(Binary function) {
        Arithmetic arithmetic = arithmetic();
        return Blocks.map(List.of(values(0), values(1)), Elements.allocate(result), result, (words, count) -> {
            long[] left = words[0];
            long[] right = words[1];
            for (int i = 0; i < count; i++) {
                left[i] = arithmetic.binary(function, left[i], right[i]);
            }
        });
    }

    private Tensor compare(Compare relation) {
        Arithmetic arithmetic = arithmetic();
        return Blocks.map(List.of(values(0), values(1)), Elements.allocate(result), result, (words, count) -> {
            for (int i = 0; i < count; i++) {
                words[0][i] = arithmetic.compare(relation, words[0][i], words[1][i]) ? 1 : 0;
            }
        });
    }

    private Tensor select() {
        Elements target = Elements.allocate(result).asBits();
        return Blocks.map(List.of(values(0), bits(1), bits(2)), target, result, (words, count) -> {
            for (int i = 0; i < count; i++) {
                words[0][i] = words[0][i] != 0 ? words[1][i] : words[2][i];
            }
        });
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
