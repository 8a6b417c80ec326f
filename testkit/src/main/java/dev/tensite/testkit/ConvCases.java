package dev.tensite.testkit;

import static dev.tensite.testkit.Table.F32;

import dev.tensite.ElementType;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.testkit.Operands.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Convolutions, alone and as the layers of networks, between which a site may change its layout. */
final class ConvCases {
    /**
     * Winograd's transforms trade digits for speed: they magnify rounding errors about fourfold, as summing sixteen
     * times the terms would.
     */
    private static final int TRANSFORM = 16;

    private static final Sliding POINT = Sliding.of(1, 1);
    private static final Sliding SAME = Sliding.of(3, 3).pad(1, 1);

    private record Layer(String name, Sliding window, int filters, int groups, Ints images) {
        Layer(String name, Sliding window, int filters, int groups, int... images) {
            this(name, window, filters, groups, Ints.of(images));
        }

        int terms() {
            return images.get(1) / groups * window.taps();
        }
    }

    /** The first three are tried on every type. */
    private static final List<Layer> LAYERS = List.of(
            new Layer("3x3", SAME, 7, 1, 2, 3, 5, 9),
            new Layer("grouped", Sliding.of(2, 3).stride(2, 1).padAfter(1, 2), 9, 3, 1, 6, 7, 5),
            new Layer("1-d", Sliding.of(5).stride(2).dilate(2).pad(3), 5, 1, 2, 3, 37),
            new Layer("1-d long window", Sliding.of(256).stride(128), 34, 1, 1, 1, 640),
            new Layer("1-d one position", Sliding.of(3).pad(1), 33, 1, 3, 65, 1),
            new Layer("1-d depthwise", Sliding.of(4).padBefore(3), 17, 17, 1, 17, 33),
            new Layer("3-d", Sliding.of(2, 3, 3).stride(1, 2, 1).dilate(2, 1, 1).pad(1, 1, 0), 6, 2, 2, 4, 4, 5, 9),
            new Layer("3-d depthwise", Sliding.of(3, 3, 3).pad(1, 1, 1), 5, 5, 1, 5, 3, 4, 5),
            new Layer("pointwise", POINT, 33, 1, 2, 17, 7, 7),
            new Layer("pointwise on one pixel", POINT, 67, 1, 2, 31, 1, 1),
            new Layer("pointwise strided", POINT.stride(2, 2), 32, 1, 1, 16, 9, 14),
            new Layer("pointwise padded", POINT.pad(1, 2), 5, 1, 1, 8, 3, 4),
            new Layer("pointwise grouped", POINT, 48, 3, 1, 24, 5, 5),
            new Layer("pointwise deep", POINT, 40, 1, 1, 1031, 3, 5),
            new Layer("pointwise large", POINT, 96, 1, 1, 24, 41, 43),
            new Layer("stem", Sliding.of(7, 7).stride(2, 2).pad(3, 3), 16, 1, 1, 3, 33, 35),
            new Layer("3x3 unpadded", Sliding.of(3, 3), 17, 1, 1, 15, 6, 19),
            new Layer("3x3 strided", SAME.stride(2, 2), 32, 1, 2, 16, 13, 14),
            new Layer("3x3 padded at the end", Sliding.of(3, 3).stride(2, 2).padAfter(1, 1), 9, 1, 1, 3, 16, 34),
            new Layer("3x3 dilated", SAME.dilate(2, 3).pad(2, 3), 16, 1, 1, 9, 9, 11),
            new Layer("3x3 on one pixel", SAME, 17, 1, 1, 16, 1, 1),
            new Layer("3x3 wide rows", SAME, 1, 1, 1, 5, 3, 259),
            new Layer("3x3 deep", SAME, 33, 1, 1, 131, 7, 7),
            new Layer("3x3 large", SAME, 32, 1, 1, 32, 29, 27),
            new Layer("1x7", Sliding.of(1, 7).pad(0, 3), 8, 1, 1, 7, 5, 17),
            new Layer("7x1", Sliding.of(7, 1).pad(3, 0), 8, 1, 1, 7, 17, 5),
            new Layer("patches", Sliding.of(4, 4).stride(4, 4), 24, 1, 2, 3, 17, 16),
            new Layer("pads beyond the window", Sliding.of(2, 2).padBefore(3, 0).padAfter(0, 4), 3, 1, 1, 2, 3, 3),
            new Layer("depthwise", SAME, 33, 33, 2, 33, 7, 17),
            new Layer("depthwise strided", SAME.stride(2, 2), 24, 24, 1, 24, 15, 36),
            new Layer(
                    "depthwise 5x5",
                    Sliding.of(5, 5).stride(2, 1).padBefore(1, 2).padAfter(2, 2),
                    7,
                    7,
                    1,
                    7,
                    9,
                    3),
            new Layer("depthwise dilated", SAME.dilate(2, 2).pad(2, 2), 16, 16, 1, 16, 8, 9),
            new Layer("depthwise multiplied", SAME, 15, 5, 1, 5, 6, 7),
            new Layer("depthwise large", SAME, 32, 32, 1, 32, 41, 47),
            new Layer("no images", SAME, 4, 1, 0, 3, 5, 5));

    private ConvCases() {}

    static void addTo(Table table) {
        for (ElementType type : Table.NUMBERS) {
            for (Layer layer : type == F32 ? LAYERS : LAYERS.subList(0, 3)) {
                table.addAll("conv/" + layer.name() + " " + type, tolerance(1, layer.terms()), given -> {
                    Term images = given.input(type, Fill.UNIT, layer.images().toArray());
                    return Arrays.stream(Kind.values())
                            .map(kind -> conv(given, kind, images, layer.window(), layer.filters(), layer.groups()))
                            .toList();
                });
            }
        }
        table.addAll("conv/non-finite", tolerance(1, 45), given -> {
            Term images = given.input(F32, Fill.UNIT.withNonFinite(), 1, 5, 9, 11);
            return List.of(
                    dense(given, images, SAME, 7).max(0),
                    dense(given, images, POINT, 3),
                    depthwise(given, images, SAME));
        });
        for (Epilogue epilogue : Epilogue.values()) {
            table.addAll("conv/then " + epilogue, tolerance(8, 81), given -> {
                Term images = given.input(2, 9, 5, 7);
                return Stream.of(
                                dense(given, images, SAME, 17),
                                dense(given, images, POINT, 32),
                                depthwise(given, images, SAME))
                        .map(layer -> epilogue.after(layer, 1, given))
                        .toList();
            });
        }
        for (int channels : new int[] {5, 16, 24}) {
            table.addAll(
                    "conv/residual network of " + channels, tolerance(32, 500), given -> residual(given, channels));
            table.addAll("conv/mobile network of " + channels, tolerance(32, 200), given -> mobile(given, channels));
            table.addAll(
                    "conv/branching network of " + channels, tolerance(32, 500), given -> branching(given, channels));
        }
    }

    private static List<Term> residual(Operands given, int channels) {
        Term stem = Epilogue.RELU.after(dense(given, given.input(2, 3, 21, 19), SAME, channels), 1, given);
        Term pooled = SAME.stride(2, 2).pool(Fold.MAX, stem);
        Term inner = Epilogue.RELU.after(dense(given, pooled, SAME, channels), 1, given);
        Term block = dense(given, inner, SAME, channels).add(pooled).max(0);
        Term down = dense(given, block, SAME.stride(2, 2), 2 * channels)
                .add(dense(given, block, POINT.stride(2, 2), 2 * channels));
        return List.of(down.mean(2, 3).reshape(2, -1).matmul(given.matrix(2 * channels, 10)), inner, down);
    }

    private static List<Term> mobile(Operands given, int channels) {
        Term x = dense(given, given.input(1, 3, 18, 26), SAME.stride(2, 2), channels);
        Term wide = Epilogue.CLIP.after(dense(given, x, POINT, 3 * channels), 1, given);
        Term mixed = Epilogue.HARD_SWISH.after(depthwise(given, wide, SAME), 1, given);
        Term squeezed = dense(given, mixed.mean(2, 3), POINT, 7).max(0);
        Term gated = mixed.mul(dense(given, squeezed, POINT, 3 * channels).sigmoid());
        Term block = dense(given, gated, POINT, channels).add(x);
        return List.of(depthwise(given, block, SAME.stride(2, 2)), block.transpose(0, 2, 3, 1));
    }

    private static List<Term> branching(Operands given, int channels) {
        Term x = Epilogue.SILU.after(dense(given, given.input(1, 4, 6, 10), SAME, 2 * channels), 1, given);
        Term half = x.slice(1, channels, 2 * channels);
        Term coarse =
                dense(given, Sliding.of(2, 2).stride(2, 2).pool(Fold.SUM, half).mul(0.25), POINT, 3);
        Term enlarged =
                coarse.reshape(1, 3, 3, 1, 5, 1).broadcastTo(1, 3, 3, 2, 5, 2).reshape(1, 3, 6, 10);
        Term joined = given.trace().concat(1, List.of(x, dense(given, half, SAME, channels), enlarged));
        Term padded = joined.pad(new int[] {0, 0, 1, 0}, new int[] {0, 0, 1, 2}, x.scalar(0));
        Term last = dense(given, padded, Sliding.of(3, 3), 8);
        Term shuffled =
                last.reshape(1, 2, 2, 2, 6, 10).transpose(0, 1, 4, 2, 5, 3).reshape(1, 2, 12, 20);
        return List.of(shuffled, Softmax.of(last, 1), joined);
    }

    private static Term dense(Operands given, Term images, Sliding window, int filters) {
        return conv(given, Kind.WEIGHT, images, window, filters, 1);
    }

    private static Term depthwise(Operands given, Term images, Sliding window) {
        return conv(given, Kind.WEIGHT, images, window, images.extent(1), images.extent(1));
    }

    private static Term conv(Operands given, Kind kind, Term images, Sliding window, int filters, int groups) {
        int channels = images.extent(1) / groups;
        int[] shape = Shapes.splice(window.size().toArray(), 0, 0, filters, channels);
        Fill fill = Fill.forSumOf((long) channels * window.taps());
        return window.conv(images, given.of(kind, images.elementType(), fill, shape));
    }

    private static Tolerance tolerance(int roundings, long terms) {
        return Tolerance.sums(roundings, TRANSFORM * terms);
    }
}
