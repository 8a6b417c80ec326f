package dev.tensite.formats.onnx.operator;

import dev.tensite.UnsupportedException;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Domain;
import dev.tensite.formats.onnx.graph.OperatorTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A convolution or a matrix product that ONNX Runtime's optimiser has joined with the activation after it. */
final class ActivatedProducts {
    private static final int OPSET = 13;

    /** Each activation's attributes, in the order of {@code activation_params}. */
    private static final Map<String, List<String>> PARAMETERS = Map.ofEntries(
            Map.entry("Clip", List.of("min", "max")),
            Map.entry("Elu", List.of("alpha")),
            Map.entry("HardSigmoid", List.of("alpha", "beta")),
            Map.entry("LeakyRelu", List.of("alpha")),
            Map.entry("Relu", List.of()),
            Map.entry("Selu", List.of("alpha", "gamma")),
            Map.entry("Sigmoid", List.of()),
            Map.entry("Softplus", List.of()),
            Map.entry("Softsign", List.of()),
            Map.entry("Tanh", List.of()),
            Map.entry("ThresholdedRelu", List.of("alpha")));

    private final OperatorTable table;

    private ActivatedProducts(OperatorTable table) {
        this.table = table;
    }

    static void addTo(OperatorTable table) {
        ActivatedProducts rules = new ActivatedProducts(table);
        table.add(Domain.MICROSOFT, "FusedConv", 1, rules::conv).widened();
        table.add(Domain.MICROSOFT, "FusedGemm", 1, rules::gemm).widened();
    }

    private Term conv(Call call) {
        Term y = call.as(table.get(Domain.ONNX, "Conv"), OPSET).getFirst();
        return activated(call, call.optional(3).map(y::add).orElse(y));
    }

    private Term gemm(Call call) {
        return activated(call, call.as(table.get(Domain.ONNX, "Gemm"), OPSET).getFirst());
    }

    private Term activated(Call call, Term y) {
        Attributes attributes = call.attributes();
        String name = attributes.text("activation", "");
        if (name.isEmpty()) {
            return y;
        }
        List<String> parameters = PARAMETERS.get(name);
        if (parameters == null) {
            throw new UnsupportedException(
                    "the activation \"" + name + "\" is not supported here; use the model before optimisation");
        }
        float[] listed = attributes.reals("activation_params");
        Map<String, Float> values = new HashMap<>();
        for (int i = 0; i < parameters.size(); i++) {
            String named = "activation_" + parameters.get(i);
            if (i < listed.length || attributes.has(named)) {
                values.put(parameters.get(i), i < listed.length ? listed[i] : attributes.real(named, 0));
            }
        }
        return call.with(y)
                .as(table.get(Domain.ONNX, name), OPSET, Attributes.ofReals(values))
                .getFirst();
    }
}
