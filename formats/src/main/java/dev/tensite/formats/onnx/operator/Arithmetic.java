package dev.tensite.formats.onnx.operator;

import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.formats.onnx.graph.Rule;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import java.util.function.BinaryOperator;

/** Elementwise arithmetic and rounding. */
final class Arithmetic {
    private Arithmetic() {}

    static void addTo(OperatorTable table) {
        table.add("Abs", 1, call -> call.input(0).abs());
        table.add("Add", 1, binary(Term::add));
        table.add("Ceil", 1, call -> call.input(0).neg().map(Unary.FLOOR).neg());
        table.add("Div", 1, binary(Term::div)).note("An integer divided by 0 is 0.");
        table.add("Floor", 1, call -> call.input(0).map(Unary.FLOOR));
        table.add("Max", 1, call -> fold(call, Binary.MAX));
        table.add("Mean", 1, call -> fold(call, Binary.ADD).div(call.inputCount()))
                .widened();
        table.add("Min", 1, call -> fold(call, Binary.MIN));
        table.add("Mod", 10, Arithmetic::modulo).note("An integer modulo 0 is 0.");
        table.add("Mul", 1, binary(Term::mul));
        table.add("Neg", 1, call -> call.input(0).neg());
        table.add("Pow", 1, binary(Arithmetic::power)).widened();
        table.add("Reciprocal", 1, call -> call.input(0).scalar(1).div(call.input(0)));
        table.add("Round", 11, call -> call.input(0).map(Unary.ROUND));
        table.add("Sign", 9, call -> sign(call.input(0)));
        table.add("Sqrt", 1, call -> call.input(0).sqrt());
        table.add("Sub", 1, binary(Term::sub));
        table.add("Sum", 1, call -> fold(call, Binary.ADD)).widened();
    }

    /** Before opset 7 an attribute could say at which axis of the first operand the second begins. */
    static Rule.Single binary(BinaryOperator<Term> function) {
        return call -> {
            Term left = call.input(0);
            Term right = call.input(1);
            boolean placed = call.opset() < 7 && call.attributes().has("axis") && right.size() != 1;
            return function.apply(left, placed ? alignedAt(right, call.axis(0, left), left.rank()) : right);
        };
    }

    /** Appends axes of extent 1, so that broadcasting to a rank puts the term's first axis at the given one. */
    static Term alignedAt(Term term, int axis, int rank) {
        Term aligned = term;
        while (axis + aligned.rank() < rank) {
            aligned = aligned.unsqueeze(-1);
        }
        return aligned;
    }

    private static Term fold(Call call, Binary function) {
        Term result = call.input(0);
        for (int i = 1; i < call.inputCount(); i++) {
            result = result.zip(function, call.input(i));
        }
        return result;
    }

    private static Term modulo(Call call) {
        Term divisor = call.input(1);
        Term remainder = call.input(0).zip(Binary.REM, divisor);
        if (call.attributes().flag("fmod", false) || divisor.elementType().isUnsigned()) {
            return remainder;
        }
        Term zero = divisor.scalar(0);
        Term signsDiffer = remainder.lessThan(zero).zip(Binary.XOR, divisor.lessThan(zero));
        return signsDiffer.and(remainder.equalTo(zero).not()).select(remainder.add(divisor), remainder);
    }

    private static Term power(Term base, Term exponent) {
        ElementType common = commonType(base.elementType(), exponent.elementType());
        return base.cast(common).zip(Binary.POW, exponent.cast(common)).cast(base.elementType());
    }

    private static ElementType commonType(ElementType base, ElementType exponent) {
        if (base == exponent || (base.isFloat() && exponent.isInteger())) {
            return base;
        }
        return base.isInteger() && exponent.isInteger() ? ElementType.INT64 : ElementType.FLOAT64;
    }

    private static Term sign(Term x) {
        if (x.elementType().isUnsigned()) {
            return x.min(1);
        }
        Term zero = x.scalar(0);
        return zero.lessThan(x).select(x.scalar(1), x.lessThan(zero).select(x.scalar(-1), x));
    }
}
