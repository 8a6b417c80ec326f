package dev.tensite.testkit;

import static dev.tensite.testkit.Table.F32;

import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Scatter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reductions, windows, scans and sorting. */
final class FoldCases {
    private static final int[][] AXES = {{0}, {1}, {2}, {3}, {0, 1}, {2, 3}, {0, 2}, {1, 3}, {0, 2, 3}, {0, 1, 2, 3}};

    /** Windows over the spatial axes of images, with their extents. */
    private static final List<Pool> POOLS = List.of(
            new Pool(Sliding.of(2, 2).stride(2, 2), 2, 3, 8, 34),
            new Pool(Sliding.of(3, 3).stride(2, 2).pad(1, 1), 1, 17, 9, 35),
            new Pool(Sliding.of(3, 3).stride(2, 2).padAfter(1, 2), 1, 5, 7, 7),
            new Pool(Sliding.of(5, 5).pad(2, 2), 1, 2, 4, 19),
            new Pool(Sliding.of(2, 3).dilate(3, 2).padBefore(0, 4), 2, 1, 7, 11),
            new Pool(Sliding.of(7, 7), 1, 9, 7, 7),
            new Pool(Sliding.of(2).stride(3).pad(3), 2, 3, 65),
            new Pool(Sliding.of(2, 2, 2).stride(1, 2, 1).pad(0, 0, 1), 1, 2, 3, 5, 9),
            new Pool(Sliding.of(3, 1, 1).pad(1, 0, 0), 2, 7, 3, 5));

    private record Pool(Sliding window, Ints shape) {
        Pool(Sliding window, int... shape) {
            this(window, Ints.of(shape));
        }
    }

    private FoldCases() {}

    static void addTo(Table table) {
        for (ElementType type : Table.ALL) {
            for (Fold fold : Fold.values()) {
                if (type != ElementType.BOOL || fold == Fold.MIN || fold == Fold.MAX) {
                    reductions(table, fold, type);
                    runningFolds(table, fold, type);
                }
            }
            sorts(table, type);
        }
        for (Fold fold : List.of(Fold.SUM, Fold.MAX)) {
            for (int[] axes : new int[][] {{0}, {1}, {0, 1}}) {
                int terms = axes.length == 2 ? 389 * 389 : 389;
                table.add(
                        "reduce/large " + fold + Arrays.toString(axes),
                        toleranceOf(fold, terms),
                        given -> given.input(F32, fillOf(fold, terms), 389, 389).reduce(fold, axes));
            }
        }
        table.add(
                "window_reduce/large",
                Tolerance.SAME_VALUE,
                given -> POOLS.get(1).window().pool(Fold.MAX, given.input(1, 32, 57, 57)));
    }

    private static void reductions(Table table, Fold fold, ElementType type) {
        Tolerance tolerance = toleranceOf(fold, Table.lengths(type).max().orElseThrow());
        table.addByLength(
                "reduce/rows " + fold,
                type,
                tolerance,
                (given, n) -> given.input(type, fillOf(fold, n), 3, n).reduce(fold, 1));
        table.addByLength(
                "reduce/columns " + fold,
                type,
                toleranceOf(fold, 5),
                (given, n) -> given.input(type, fillOf(fold, 5), 5, n).reduce(fold, 0));
        table.addAll("reduce/axes " + fold + " " + type, toleranceOf(fold, 510), given -> {
            Term x = given.input(type, fillOf(fold, 510), 2, 5, 3, 17);
            return Arrays.stream(AXES).map(axes -> x.reduce(fold, axes)).toList();
        });
        if (type.isFloat()) {
            table.addAll("reduce/non-finite " + fold + " " + type, toleranceOf(fold, 37), given -> {
                Term x = given.input(type, fillOf(fold, 37).withNonFinite(), 9, 37);
                return List.of(x.reduce(fold, 0), x.reduce(fold, 1));
            });
        }
    }

    /** A site may round these after every step, so the 16-bit floats get numbers on which that changes nothing. */
    private static void runningFolds(Table table, Fold fold, ElementType type) {
        boolean narrow = type.isFloat() && type.byteSize() == 2;
        Fill fill = narrow ? Fill.between(-1, 2) : fillOf(fold, 67);
        Fill spoiled = type.isFloat() ? fill.withNonFinite() : fill;
        table.addAll("scan/" + fold + " " + type, toleranceOf(fold, 67), given -> {
            Term x = given.input(type, spoiled, 3, 5, 67);
            return List.of(x.scan(fold, 0), x.scan(fold, 1), x.scan(fold, 2));
        });
        table.addAll(
                "window_reduce/" + fold + " " + type,
                toleranceOf(fold, 49),
                given -> POOLS.stream()
                        .limit(type == F32 ? POOLS.size() : 3)
                        .map(pool -> pool.window()
                                .pool(
                                        fold,
                                        given.input(type, spoiled, pool.shape().toArray())))
                        .toList());
        table.add(
                "scatter/" + fold + " " + type,
                toleranceOf(fold, 11),
                given -> given.trace()
                        .apply(
                                new Scatter(Optional.of(fold)),
                                given.input(type, spoiled, 5, 17),
                                given.input(ElementType.INT64, Fill.between(-5, 5), 11),
                                given.input(type, spoiled, 11, 17)));
    }

    private static void sorts(Table table, ElementType type) {
        for (boolean descending : new boolean[] {false, true}) {
            String order = descending ? "descending" : "ascending";
            table.addByLength(
                    "sort/first " + order,
                    type,
                    Tolerance.EXACT,
                    (given, n) -> given.input(type, Fill.FEW, 2, n).argSort(1, descending, Math.min(n, 1)));
            table.addAll("sort/" + order + " " + type, Tolerance.EXACT, given -> {
                Term x = given.input(type, Fill.EDGES, 3, 9, 67);
                return List.of(
                        x.argSort(0, descending, 1),
                        x.argSort(1, descending, 4),
                        x.argSort(2, descending, 1),
                        x.argSort(2, descending, 5),
                        x.argSort(2, descending, 67));
            });
        }
    }

    private static Fill fillOf(Fold fold, int terms) {
        return switch (fold) {
            case SUM -> Fill.forSumOf(terms);
            case PRODUCT -> Fill.around(-1, 1 / Math.sqrt(terms + 3));
            // Of one sign, so that a lane which starts from 0 shows.
            case MIN -> Fill.around(2, 1);
            case MAX -> Fill.around(-2, 1);
        };
    }

    private static Tolerance toleranceOf(Fold fold, int terms) {
        return fold == Fold.SUM || fold == Fold.PRODUCT ? Tolerance.sums(1, terms) : Tolerance.SAME_VALUE;
    }
}
