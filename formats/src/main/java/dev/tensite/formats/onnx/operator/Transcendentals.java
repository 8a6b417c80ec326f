package dev.tensite.formats.onnx.operator;

import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.program.Elementwise.Unary;

/** Exponentials, logarithms, and the circular and hyperbolic functions, in forms that do not cancel or overflow. */
final class Transcendentals {
    /** From here on {@code x * x + 1} is {@code x * x}, even in float64. */
    private static final double HUGE = 0x1p28;

    private Transcendentals() {}

    static void addTo(OperatorTable table) {
        table.add("Acos", 7, call -> acos(call.input(0))).widened();
        table.add("Acosh", 9, call -> acosh(call.input(0))).widened();
        table.add("Asin", 7, call -> asin(call.input(0))).widened();
        table.add("Asinh", 9, call -> asinh(call.input(0))).widened();
        table.add("Atan", 7, call -> call.input(0).map(Unary.ATAN));
        table.add("Atanh", 9, call -> atanh(call.input(0))).widened();
        table.add("Cos", 7, call -> call.input(0).map(Unary.COS));
        table.add("Cosh", 9, call -> cosh(call.input(0))).widened();
        table.add("Erf", 9, call -> Conversions.inFloats(call.input(0), x -> x.map(Unary.ERF)));
        table.add("Exp", 1, call -> call.input(0).exp());
        table.add("Log", 1, call -> call.input(0).log());
        table.add("Sin", 7, call -> call.input(0).map(Unary.SIN));
        table.add("Sinh", 9, call -> sinh(call.input(0))).widened();
        table.add("Tan", 7, call -> tan(call.input(0))).widened();
        table.add("Tanh", 1, call -> call.input(0).tanh());
    }

    private static Term tan(Term x) {
        return x.map(Unary.SIN).div(x.map(Unary.COS));
    }

    private static Term asin(Term x) {
        return x.div(x.scalar(1).sub(x).mul(x.add(1)).sqrt()).map(Unary.ATAN);
    }

    private static Term acos(Term x) {
        return x.scalar(1).sub(x).div(x.add(1)).sqrt().map(Unary.ATAN).mul(2);
    }

    private static Term cosh(Term x) {
        Term root = x.abs().mul(0.5).exp();
        return root.mul(0.5).mul(root).add(x.scalar(0.5).div(root.mul(root)));
    }

    private static Term sinh(Term x) {
        return x.tanh().mul(cosh(x));
    }

    private static Term asinh(Term x) {
        Term size = x.abs();
        Term square = size.mul(size);
        Term result = unlessHuge(
                size, size.add(square.div(square.add(1).sqrt().add(1))).map(Unary.LOG1P));
        return x.lessThan(x.scalar(0)).select(result.neg(), result);
    }

    private static Term acosh(Term x) {
        Term excess = x.sub(1);
        return unlessHuge(x, excess.add(excess.sqrt().mul(x.add(1).sqrt())).map(Unary.LOG1P));
    }

    /** Both inverse functions tend to {@code log(2x)}. */
    private static Term unlessHuge(Term x, Term result) {
        return x.scalar(HUGE).lessThan(x).select(x.log().add(Math.log(2)), result);
    }

    private static Term atanh(Term x) {
        return x.map(Unary.LOG1P).sub(x.neg().map(Unary.LOG1P)).mul(0.5);
    }
}
