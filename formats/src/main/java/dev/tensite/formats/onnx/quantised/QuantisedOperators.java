package dev.tensite.formats.onnx.quantised;

import dev.tensite.formats.onnx.graph.Domain;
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

        Domain domain = Domain.MICROSOFT;
        table.add(domain, "QuantizeLinear", 1, Quantisation::quantise);
        table.add(domain, "DequantizeLinear", 1, Quantisation::dequantise);
        table.add(domain, "QGemm", 1, IntegerProducts::gemm);
        table.add(domain, "MatMulIntegerToFloat", 1, IntegerProducts::scaled).widened();
        table.add(domain, "DynamicQuantizeMatMul", 1, IntegerProducts::dynamic).widened();
    }
}
