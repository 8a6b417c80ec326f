package dev.tensite.formats.onnx.quantised;

import dev.tensite.formats.onnx.graph.OperatorTable;

/** The table's lines for quantised tensors. */
public final class QuantisedOperators {
    private QuantisedOperators() {}

    public static void addTo(OperatorTable table) {
        table.add("QuantizeLinear", 10, Quantisation::quantise).typeAttributes("output_dtype", "precision");
        table.add("DequantizeLinear", 10, Quantisation::dequantise).typeAttributes("output_dtype");
        table.addSeveral("DynamicQuantizeLinear", 11, Quantisation::dynamic);
        table.add("MatMulInteger", 10, IntegerProducts::matMulInteger);
        table.add("QLinearMatMul", 10, IntegerProducts::linearMatMul);
        table.add("ConvInteger", 10, IntegerProducts::convInteger);
        table.add("QLinearConv", 10, IntegerProducts::linearConv);
    }
}
