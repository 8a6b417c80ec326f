package dev.tensite.formats.onnx.algebra;

import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Domain;
import dev.tensite.formats.onnx.graph.OperatorTable;

/** The table's lines for linear algebra and signal processing. */
public final class AlgebraOperators {
    private static final String OUTPUT_TYPE = "output_datatype";

    private AlgebraOperators() {}

    public static void addTo(OperatorTable table) {
        table.add("Einsum", 12, Einsum::apply).widened();
        table.add("Det", 11, Determinant::apply).widened();
        table.add(Domain.MICROSOFT, "FusedMatMul", 1, AlgebraOperators::fusedMatMul)
                .widened();

        table.add("DFT", 17, Spectra::transform)
                .widened()
                .note("ONNX's case test_dft_inverse fails: it expects a rounding error of 1.9e-7 where the exact value"
                        + " is 0.");
        table.add("STFT", 17, Spectra::shortTime).widened();
        table.add("HannWindow", 17, call -> Filters.window(call, 0.5, 0.5, 0)).typeAttributes(OUTPUT_TYPE);
        table.add("HammingWindow", 17, call -> Filters.window(call, 25.0 / 46, 21.0 / 46, 0))
                .typeAttributes(OUTPUT_TYPE);
        table.add("BlackmanWindow", 17, call -> Filters.window(call, 0.42, 0.5, 0.08))
                .typeAttributes(OUTPUT_TYPE);
        table.add("MelWeightMatrix", 17, Filters::mel).typeAttributes(OUTPUT_TYPE);
    }

    private static Term fusedMatMul(Call call) {
        Term product = oriented(call, 0, "A").matmul(oriented(call, 1, "B"));
        float alpha = call.attributes().real("alpha", 1);
        return alpha == 1 ? product : product.mul(alpha);
    }

    private static Term oriented(Call call, int input, String side) {
        Term x = call.input(input);
        Term batched = call.attributes().flag("transBatch" + side, false) && x.rank() > 2 ? x.moveAxis(0, -2) : x;
        return call.attributes().flag("trans" + side, false) && x.rank() > 1 ? batched.moveAxis(-1, -2) : batched;
    }
}
