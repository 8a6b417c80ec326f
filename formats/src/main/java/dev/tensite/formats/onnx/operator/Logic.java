package dev.tensite.formats.onnx.operator;

import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.formats.onnx.graph.Rule;
import dev.tensite.program.Elementwise.Binary;

/** Comparisons, and operations on truth values and bits. */
final class Logic {
    private enum Direction {
        LEFT,
        RIGHT
    }

    private Logic() {}

    static void addTo(OperatorTable table) {
        table.add("And", 1, zip(Binary.AND));
        table.add("BitShift", 11, Logic::shift);
        table.add("BitwiseAnd", 18, zip(Binary.AND));
        table.add("BitwiseNot", 18, call -> call.input(0).not());
        table.add("BitwiseOr", 18, zip(Binary.OR));
        table.add("BitwiseXor", 18, zip(Binary.XOR));
        table.add("Equal", 1, Arithmetic.binary(Term::equalTo));
        table.add("Greater", 1, Arithmetic.binary((left, right) -> right.lessThan(left)));
        table.add("GreaterOrEqual", 12, Arithmetic.binary((left, right) -> right.atMost(left)));
        table.add("IsInf", 10, Logic::isInfinite);
        table.add("IsNaN", 9, call -> call.input(0).equalTo(call.input(0)).not());
        table.add("Less", 1, Arithmetic.binary(Term::lessThan));
        table.add("LessOrEqual", 12, Arithmetic.binary(Term::atMost));
        table.add("Not", 1, call -> call.input(0).not());
        table.add("Or", 1, zip(Binary.OR));
        table.add("Where", 9, call -> call.input(0).select(call.input(1), call.input(2)));
        table.add("Xor", 1, zip(Binary.XOR));
    }

    private static Rule.Single zip(Binary function) {
        return Arithmetic.binary((left, right) -> left.zip(function, right));
    }

    private static Term shift(Call call) {
        boolean left = call.attributes().choice("direction", Direction.class) == Direction.LEFT;
        return call.input(0).zip(left ? Binary.SHIFT_LEFT : Binary.SHIFT_RIGHT, call.input(1));
    }

    private static Term isInfinite(Call call) {
        Term x = call.input(0);
        // Nothing equals NaN, which so stands for an infinity that is not looked for.
        double positive = call.attributes().flag("detect_positive", true) ? Double.POSITIVE_INFINITY : Double.NaN;
        double negative = call.attributes().flag("detect_negative", true) ? Double.NEGATIVE_INFINITY : Double.NaN;
        return x.equalTo(x.scalar(positive)).or(x.equalTo(x.scalar(negative)));
    }
}
