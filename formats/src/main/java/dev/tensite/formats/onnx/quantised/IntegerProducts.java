package dev.tensite.formats.onnx.quantised;

import dev.tensite.ElementType;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Datum;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.formats.onnx.spatial.Sliding;
import dev.tensite.program.Conv;
import dev.tensite.program.Window;
import java.util.List;
import java.util.Optional;

/** Matrix products and convolutions of 8-bit integers with zero points. The sums are exact. */
public final class IntegerProducts {
    /** So many products of differences of bytes sum to less than 2^24, and are therefore exact in float32. */
    private static final int EXACT_TERMS = 256;

    private IntegerProducts() {}

    static Term matMulInteger(Call call) {
        Term a = call.input(0);
        Term b = call.input(1);
        return withoutVectorAxes(product(a, zeroPoint(call, 2, a), b, zeroPoint(call, 3, b)), a, b);
    }

    static Term linearMatMul(Call call) {
        Term a = call.input(0);
        Term b = call.input(3);
        Term sums = product(a, call.input(2), b, call.input(5));
        Term scale = perRow(scale(call, 1)).mul(perColumn(scale(call, 4))).div(perRow(scale(call, 6)));
        return withoutVectorAxes(requantise(sums, scale, perRow(call.input(7))), a, b);
    }

    /** The product in floats of two operands, their scales, their zero points and a bias, in that order. */
    public static Term scaled(Call call) {
        Term sums = matMulInteger(call.with(call.pick(0, 1, 4, 5)));
        Term product = sums.cast(ElementType.FLOAT32).mul(scale(call, 2).mul(perColumn(scale(call, 3))));
        return call.optional(6)
                .map(bias -> product.add(bias.cast(ElementType.FLOAT32)))
                .orElse(product);
    }

    /** Quantises its first operand over that one's own range. */
    static Term dynamic(Call call) {
        List<Datum> left = Datum.ofEach(Quantisation.dynamic(call));
        List<Datum> operands = List.of(
                left.get(0), call.datum(1), left.get(1), call.datum(2), left.get(2), call.datum(3), call.datum(4));
        return scaled(call.with(operands)).cast(call.input(0).elementType());
    }

    /** Gives floats unless it has a scale and a zero point for its result. */
    static Term gemm(Call call) {
        Term product = product(call.matrix(0, "transA"), call.input(2), call.matrix(3, "transB"), call.input(5));
        Term sums = call.optional(6)
                .map(bias -> product.add(Axes.fitting(bias, "the bias", product)))
                .orElse(product);
        Term scale = perColumn(scale(call, 1).mul(scale(call, 4)))
                .mul(call.attributes().real("alpha", 1));
        return call.has(7)
                ? requantise(sums, scale.div(scale(call, 7).reshape()), call.scalar(8))
                : sums.cast(ElementType.FLOAT32).mul(scale);
    }

    static Term convInteger(Call call) {
        Term x = call.input(0);
        Term weights = call.input(1);
        return convolve(call.attributes(), x, zeroPoint(call, 2, x), weights, zeroPoint(call, 3, weights));
    }

    static Term linearConv(Call call) {
        Term sums = convolve(call.attributes(), call.input(0), call.input(2), call.input(3), call.input(5));
        Term biased = call.optional(8)
                .map(bias -> sums.add(Axes.perChannel(bias, sums)))
                .orElse(sums);
        Term scale =
                scale(call, 1).reshape().mul(scale(call, 4)).div(scale(call, 6).reshape());
        return requantise(biased, Axes.perChannel(scale, sums), call.input(7).reshape());
    }

    private static Term product(Term a, Term aZero, Term b, Term bZero) {
        return IntegerMatMul.of(
                a.rank() == 1 ? a.unsqueeze(0) : a,
                b.rank() == 1 ? b.unsqueeze(1) : b,
                perRow(aZero),
                perColumn(bZero));
    }

    private static Term withoutVectorAxes(Term product, Term a, Term b) {
        Term rows = a.rank() == 1 ? product.squeeze(-2) : product;
        return b.rank() == 1 ? rows.squeeze(-1) : rows;
    }

    /** Short sums, as in depthwise filters, are a float convolution; long ones are an integer matrix product. */
    private static Term convolve(Attributes attributes, Term x, Term xZero, Term weights, Term weightZero) {
        Window window = Sliding.ofWeights(attributes, x, weights);
        int groups = attributes.integer("group", 1);
        Term filters = Axes.merge(weights, 1, weights.rank());
        Term filterZero = Axes.fitting(perRow(weightZero), "the weights' zero point", filters);
        if (filters.extent(1) <= EXACT_TERMS) {
            Term centred = centred(filters, filterZero).reshape(weights.shape());
            return x.trace()
                    .apply(new Conv(window, groups), centred(x, xZero.reshape()), centred)
                    .cast(ElementType.INT32);
        }
        Term patches = Sliding.patches(x, window, xZero.reshape());
        Term columns = Axes.split(Axes.merge(Axes.merge(patches, 3, patches.rank()), 1, 3), 1, groups);
        Term sums = IntegerMatMul.of(
                columns.transpose(0, 1, 3, 2),
                Axes.split(filters, 0, groups).transpose(0, 2, 1),
                xZero.reshape(),
                filterZero.rank() == 0 ? filterZero : filterZero.reshape(groups, 1, -1));
        return sums.transpose(0, 1, 3, 2).reshape(Shapes.splice(patches.shape(), 1, 3, weights.extent(0)));
    }

    private static Term centred(Term bytes, Term zero) {
        return bytes.cast(ElementType.FLOAT32).sub(zero.cast(ElementType.FLOAT32));
    }

    private static Term requantise(Term sums, Term scale, Term zero) {
        return Quantisation.toIntegers(
                sums.cast(ElementType.FLOAT32).mul(scale), Optional.of(zero), zero.elementType());
    }

    private static Term zeroPoint(Call call, int input, Term of) {
        return call.optional(input).orElseGet(() -> of.scalar(0));
    }

    private static Term scale(Call call, int input) {
        return call.input(input).cast(ElementType.FLOAT32);
    }

    /** A vector holds one value for each row; anything of higher rank already broadcasts. */
    private static Term perRow(Term values) {
        return values.rank() == 1 && values.size() != 1 ? values.unsqueeze(1) : perColumn(values);
    }

    private static Term perColumn(Term values) {
        return values.size() == 1 ? values.reshape() : values;
    }
}
