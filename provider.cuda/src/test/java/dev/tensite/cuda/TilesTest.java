package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.trace.Term;
import dev.tensite.cuda.Network.Example;
import dev.tensite.program.Elementwise;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each tile with each way of reading a side, at sizes that leave ragged edges along all three axes. */
class TilesTest extends KernelTestBase {
    record Case(String name, String kernel, int multiprocessors, Example example) {
        @Override
        public String toString() {
            return kernel + " " + name;
        }
    }

    static Stream<Case> cases() {
        return Stream.of(
                        products("32x32", H100, 36, 132, 68),
                        products("64x64", 1, 60, 36, 188),
                        products("128x128", 1, 252, 20, 124),
                        products("parts", H100, 8, 580, 36),
                        convolutions("32x32", H100, 35),
                        deepConvolution(),
                        convolutions("32x128", 1, 30),
                        convolutions("64x64", 1, 61),
                        convolutions("128x128", 1, 126))
                .flatMap(List::stream);
    }

    private static List<Case> products(String tile, int multiprocessors, int rows, int depth, int columns) {
        Map<String, BinaryOperator<Term>> forms = new LinkedHashMap<>();
        forms.put("vectors", Term::matmul);
        forms.put("transposed vectors", (a, b) -> columnMajor(a).matmul(columnMajor(b)));
        forms.put("scalars", (a, b) -> trimmed(a).matmul(trimmed(b)));
        forms.put("transposed scalars", (a, b) -> trimmed(columnMajor(a)).matmul(trimmed(columnMajor(b))));
        forms.put("float16", (a, b) -> a.cast(ElementType.FLOAT16).matmul(b.cast(ElementType.FLOAT16)));
        forms.put("zero points", (a, b) -> {
            Term left = a.cast(ElementType.UINT8);
            Term right = b.cast(ElementType.INT8);
            return IntegerMatMul.of(left, right, left.slice(1, 0, 1), right.slice(0, 0, 1));
        });
        forms.put(
                "long epilogue",
                (a, b) -> a.matmul(b).zip(Elementwise.Binary.REM, a.scalar(7)).add(b.slice(0, 0, 1)));
        List<Case> cases = new ArrayList<>();
        forms.forEach((name, form) -> {
            Example example = new Network()
                    .trace(
                            inputs -> List.of(form.apply(inputs.getFirst(), inputs.getLast())),
                            wholeNumbers(1, rows, depth),
                            wholeNumbers(2, depth, columns));
            cases.add(new Case(name, "matmul_" + tile, multiprocessors, example));
        });
        return cases;
    }

    /** The same matrix in other memory. The step between the two views keeps them from cancelling. */
    private static Term columnMajor(Term matrix) {
        return matrix.transpose(1, 0).abs().transpose(1, 0);
    }

    /** Starts one element off alignment, and has odd extents. */
    private static Term trimmed(Term matrix) {
        return matrix.slice(0, 1, matrix.extent(0)).slice(1, 1, matrix.extent(1));
    }

    private static List<Case> convolutions(String tile, int multiprocessors, int filters) {
        List<Case> cases = new ArrayList<>();
        for (int[] shape : new int[][] {{2, 7, 11, 23}, {1, 3, 5, 5, 5}}) {
            Network network = new Network();
            Example example = network.trace(
                    inputs -> List.of(
                            network.conv(inputs.getFirst(), filters, 3, 1, 1).max(0)),
                    network.gaussian(1, shape));
            cases.add(new Case(Arrays.toString(shape), "conv_" + tile, multiprocessors, example));
        }
        return cases;
    }

    /** Two images in two groups, so that the parts lie beside both axes of the batch. */
    private static List<Case> deepConvolution() {
        Network network = new Network();
        Example example = network.trace(
                inputs -> List.of(network.conv(inputs.getFirst(), 10, 3, 1, 2).max(0)),
                network.gaussian(1, 2, 2 * 67, 3, 4));
        return List.of(new Case("in groups", "conv_parts", H100, example));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void agrees(Case product) {
        start(product.multiprocessors());
        assertThat(kernelsOf(product.example().plan(product.multiprocessors()))).contains(product.kernel());
        assertAgrees(product.example(), 1e-6);
    }
}
