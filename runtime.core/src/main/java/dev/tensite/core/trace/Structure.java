package dev.tensite.core.trace;

import dev.tensite.TensorType;
import dev.tensite.program.Concat;
import dev.tensite.program.Conv;
import dev.tensite.program.Fold;
import dev.tensite.program.Gather;
import dev.tensite.program.Ints;
import dev.tensite.program.Loop;
import dev.tensite.program.Operation;
import dev.tensite.program.Reduce;
import dev.tensite.program.Scan;
import dev.tensite.program.Scatter;
import dev.tensite.program.Sort;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import java.util.List;

/**
 * The hashing behind fingerprints. Each term carries a hash of how it was made, without extents or anything that may
 * derive from them. It is taken as operations are emitted, so it does not change with what folds or cancels at some
 * size. Changing anything here invalidates stored profiles, and needs a new format tag.
 */
final class Structure {
    private static final long FORMAT = mix(0, "tensite-fingerprint-1");

    private Structure() {}

    static long leaf(String kind, TensorType type) {
        return mix(mix(mix(FORMAT, kind), type.elementType().name()), type.rank());
    }

    static long of(long attributes, TensorType result, List<Term> operands) {
        return mix(mix(leaf("node", result), attributes), ofAll(operands));
    }

    static long ofAll(List<Term> terms) {
        long hash = FORMAT;
        for (int i = 0; i < terms.size(); i++) {
            hash = mix(hash, terms.get(i).structure());
        }
        return hash;
    }

    static long attributes(Operation operation) {
        long hash = mix(FORMAT, operation.id());
        return switch (operation) {
            case Composite composite -> mix(hash, composite.signature());
            case Reduce reduce -> mix(mix(hash, reduce.fold().name()), reduce.axes());
            case Conv conv -> mix(steps(mix(hash, conv.window().size()), conv.window()), conv.groups());
            // A pooling window may span its input, so its size counts as an extent.
            case WindowReduce reduce -> steps(mix(hash, reduce.fold().name()), reduce.window());
            case Concat concat -> mix(hash, concat.axis());
            case Gather gather -> mix(hash, gather.axis());
            case Scatter scatter -> mix(hash, scatter.fold().map(Fold::name).orElse(""));
            case Sort sort -> mix(mix(hash, sort.axis()), sort.descending() ? 1 : 0);
            case Scan scan -> mix(mix(hash, scan.fold().name()), scan.axis());
            case Loop loop ->
                mix(
                        mix(hash, Ints.of(loop.carried(), loop.sliced(), loop.reverse() ? 1 : 0)),
                        loop.body().fingerprint());
            default -> hash;
        };
    }

    static long attributes(String kind, int... numbers) {
        return mix(mix(FORMAT, kind), Ints.of(numbers));
    }

    private static long steps(long hash, Window window) {
        return mix(mix(hash, window.strides()), window.dilations());
    }

    private static long mix(long hash, Ints numbers) {
        long mixed = mix(hash, numbers.size());
        for (int i = 0; i < numbers.size(); i++) {
            mixed = mix(mixed, numbers.get(i));
        }
        return mixed;
    }

    /** The language specifies a string's hash code, so this is the same in every JVM. */
    private static long mix(long hash, String word) {
        return mix(hash, word.hashCode());
    }

    static long mix(long hash, long value) {
        long mixed = (Long.rotateLeft(hash, 23) ^ value) * 0x9E3779B97F4A7C15L + 1;
        return mixed ^ (mixed >>> 31);
    }
}
