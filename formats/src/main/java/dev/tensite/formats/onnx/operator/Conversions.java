package dev.tensite.formats.onnx.operator;

import dev.tensite.ElementType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Operation;
import java.util.List;
import java.util.function.UnaryOperator;

/** Operators that hand on a value, in the same type or another. */
final class Conversions {
    private Conversions() {}

    static void addTo(OperatorTable table) {
        table.add("BitCast", 26, Conversions::bitCast).typeAttributes("to");
        table.add("Cast", 6, call -> call.input(0).cast(call.attributes().elementType("to")))
                .typeAttributes("to");
        table.add("CastLike", 15, call -> call.input(0).cast(call.input(1).elementType()));
        table.addSeveral("Dropout", 1, Conversions::dropout).note("Training mode only with a ratio of 0.");
        table.addGeneral("Identity", 1, call -> List.of(call.datum(0)));
    }

    /** Applies a function of floats, to integers by way of float64. */
    static Term inFloats(Term x, UnaryOperator<Term> function) {
        ElementType type = x.elementType();
        return type.isFloat()
                ? function.apply(x)
                : function.apply(x.cast(ElementType.FLOAT64)).cast(type);
    }

    private static Term bitCast(Call call) {
        Term x = call.input(0);
        ElementType target = call.attributes().elementType("to");
        Operation reinterpret = new Elementwise.Bitcast(storage(target));
        return call.trace().apply(reinterpret, x.cast(storage(x.elementType()))).cast(target);
    }

    private static ElementType storage(ElementType type) {
        return type == ElementType.BOOL ? ElementType.UINT8 : type;
    }

    private static List<Term> dropout(Call call) {
        boolean training =
                call.opset() < 7 ? !call.attributes().flag("is_test", false) : call.has(2) && call.longValue(2) != 0;
        if (training && (call.has(1) ? call.real(1) : call.attributes().real("ratio", 0.5f)) != 0) {
            throw new UnsupportedException("training mode is random and is not supported; export for inference");
        }
        Term x = call.input(0);
        Term kept = call.trace().scalar(call.opset() < 10 ? x.elementType() : ElementType.BOOL, 1);
        return List.of(x, kept.broadcastTo(x.shape()));
    }
}
