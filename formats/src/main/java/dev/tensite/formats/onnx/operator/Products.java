package dev.tensite.formats.onnx.operator;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;

/** Matrix products. */
final class Products {
    private Products() {}

    static void addTo(OperatorTable table) {
        table.add("Gemm", 1, Products::gemm).widened();
        table.add("MatMul", 1, call -> call.input(0).matmul(call.input(1)));
    }

    private static Term gemm(Call call) {
        Term product = call.matrix(0, "transA").matmul(call.matrix(1, "transB"));
        float alpha = call.attributes().real("alpha", 1);
        float beta = call.attributes().real("beta", 1);
        // Integers stay exact unless a factor has a fraction.
        ElementType type = product.elementType();
        ElementType working = type.isFloat() || (alpha % 1 == 0 && beta % 1 == 0) ? type : ElementType.FLOAT64;
        Term result = scaled(product.cast(working), alpha);
        if (call.has(2) && beta != 0) {
            Term bias = call.input(2);
            if (!Shapes.fitsInto(bias.type(), product.type())) {
                throw new BadRequestException("the bias " + bias + " does not broadcast to the product " + product);
            }
            result = result.add(scaled(bias.cast(working), beta));
        }
        return result.cast(type);
    }

    private static Term scaled(Term x, float factor) {
        return factor == 1 ? x : x.mul(factor);
    }
}
