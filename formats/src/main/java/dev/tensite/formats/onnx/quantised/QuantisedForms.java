package dev.tensite.formats.onnx.quantised;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Datum;
import dev.tensite.formats.onnx.graph.Domain;
import dev.tensite.formats.onnx.graph.Operator;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The 8-bit forms that ONNX Runtime's quantiser gives other operators. Each is the float operator on dequantised
 * operands. An operand is mostly three inputs: its bytes, its scale and its zero point.
 */
public final class QuantisedForms {
    private static final int OPSET = 13;

    private QuantisedForms() {}

    public static void addTo(OperatorTable table) {
        Domain domain = Domain.MICROSOFT;
        for (String name : List.of("AveragePool", "GlobalAveragePool", "LeakyRelu", "Sigmoid", "Softmax")) {
            Operator plain = table.get(Domain.ONNX, name);
            table.add(domain, "QLinear" + name, 1, call -> unary(call, plain));
        }
        for (String name : List.of("Add", "Mul")) {
            Operator plain = table.get(Domain.ONNX, name);
            table.add(domain, "QLinear" + name, 1, call -> binary(call, plain));
        }
        table.add(domain, "QLinearConcat", 1, QuantisedForms::concat);
        table.add(domain, "QLinearWhere", 1, QuantisedForms::where);
        Operator embedding = table.get(domain, "EmbedLayerNormalization");
        table.addSeveral(domain, "QEmbedLayerNormalization", 1, call -> embed(call, embedding));
        Operator lstm = table.get(Domain.ONNX, "LSTM");
        table.addSeveral(domain, "DynamicQuantizeLSTM", 1, call -> recur(call, lstm))
                .note("Only the weights are quantised; inputs and states keep their precision.");
    }

    private static Term unary(Call call, Operator plain) {
        boolean channelsLast = call.attributes().flag("channels_last", false);
        Term x = operand(call, 0);
        Term y = call.with(channelsLast ? x.moveAxis(-1, 1) : x)
                .as(plain, call.attributes().integer("opset", OPSET))
                .getFirst();
        return quantised(call, channelsLast ? y.moveAxis(1, -1) : y, 3, 0);
    }

    private static Term binary(Call call, Operator plain) {
        Term y = call.with(operand(call, 0), operand(call, 3)).as(plain, OPSET).getFirst();
        return quantised(call, y, 6, 0);
    }

    /** The result's scale and zero point come first. */
    private static Term concat(Call call) {
        List<Term> parts = new ArrayList<>();
        for (int input = 2; input < Math.max(call.inputCount(), 3); input += 3) {
            parts.add(quantised(call, operand(call, input), 0, 2));
        }
        return call.trace().concat(call.attributes().integer("axis"), parts);
    }

    private static Term where(Call call) {
        return quantised(call, call.input(0).select(operand(call, 1), operand(call, 4)), 7, 1);
    }

    /** Three tables, gamma and beta, whose five scales and five zero points follow the mask. */
    private static List<Term> embed(Call call, Operator plain) {
        List<Datum> inputs = call.pick(Shapes.range(0, 8));
        for (int input = 2; input < 7; input++) {
            if (call.has(input)) {
                Term bytes = call.input(input);
                Term scale = call.scalar(input + 6);
                Term zero = call.scalar(input + 11);
                inputs.set(input, Datum.of(weights(bytes, scale, zero)));
            }
        }
        return call.with(inputs).as(plain, 1);
    }

    private static List<Term> recur(Call call, Operator plain) {
        List<Datum> inputs = call.pick(Shapes.range(0, 8));
        inputs.set(1, Datum.of(gateWeights(call, 1, 8)));
        inputs.set(2, Datum.of(gateWeights(call, 2, 10)));
        return call.with(inputs).as(plain, OPSET);
    }

    /** They are stored transposed, with a scale for each direction or for each direction and column. */
    private static Term gateWeights(Call call, int input, int scale) {
        Term bytes = Axes.ofRank(call.input(input), 3, "a weight tensor");
        int[] byColumn = {bytes.extent(0), 1, -1};
        Term floats = weights(
                bytes,
                call.input(scale).reshape(byColumn),
                call.input(scale + 1).reshape(byColumn));
        ElementType type = call.input(0).elementType();
        return call.trace().onWeights(() -> floats.transpose(0, 2, 1).cast(type));
    }

    private static Term weights(Term bytes, Term scale, Term zero) {
        return bytes.trace().onWeights(() -> Quantisation.toFloats(bytes, scale, Optional.of(zero)));
    }

    private static Term operand(Call call, int input) {
        return Quantisation.toFloats(call.input(input), call.scalar(input + 1), zeroPoint(call, input + 2));
    }

    /** Quantises by the scale at one input and the zero point after it, to the type of another input. */
    private static Term quantised(Call call, Term y, int scale, int like) {
        Term steps = y.div(call.scalar(scale).cast(ElementType.FLOAT32));
        return Quantisation.toIntegers(
                steps, zeroPoint(call, scale + 1), call.input(like).elementType());
    }

    private static Optional<Term> zeroPoint(Call call, int input) {
        return call.has(input) ? Optional.of(call.scalar(input)) : Optional.empty();
    }
}
