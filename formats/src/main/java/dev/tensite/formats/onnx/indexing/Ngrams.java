package dev.tensite.formats.onnx.indexing;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts how often the n-grams of a pool occur in rows of integer tokens. */
final class Ngrams {
    private static final int MAX_COLUMNS = 1 << 24;

    private enum Weighting {
        TF,
        IDF,
        TFIDF
    }

    /** The pool as a tree of prefixes. */
    private static final class Prefix {
        final Map<Long, Prefix> longer = new HashMap<>();

        /** Where the n-gram that ends here is counted, or -1. */
        int column = -1;
    }

    private final Prefix root = new Prefix();
    private final int shortest;
    private final int longest;
    private final int maxSkip;
    private final float[] weights;

    private Ngrams(Attributes attributes) {
        shortest = attributes.integer("min_gram_length");
        longest = attributes.integer("max_gram_length");
        maxSkip = attributes.integer("max_skip_count");
        long[] pool = attributes.longs("pool_int64s");
        int[] starts = attributes.integers("ngram_counts");
        int[] columns = attributes.integers("ngram_indexes");
        float[] given = attributes.reals("weights");
        require(shortest >= 1 && longest >= shortest && maxSkip >= 0, "the lengths or the skip count are out of range");
        require(Arrays.stream(columns).allMatch(column -> column >= 0), "ngram_indexes has a negative entry");
        require(given.length == 0 || given.length == columns.length, "weights and ngram_indexes differ in length");
        long width = Arrays.stream(columns).max().orElse(-1) + 1L;
        if (width > MAX_COLUMNS) {
            throw new LimitExceededException(width + " columns are above the limit of " + MAX_COLUMNS);
        }
        weights = new float[(int) width];
        int ngram = 0;
        for (int length = 1; length <= starts.length; length++) {
            int start = starts[length - 1];
            int end = length < starts.length ? starts[length] : pool.length;
            require(
                    start >= 0 && start <= end && end <= pool.length && (end - start) % length == 0,
                    "ngram_counts does not divide the pool");
            for (; start < end; start += length, ngram++) {
                require(ngram < columns.length, "ngram_indexes has fewer entries than the pool has n-grams");
                Prefix prefix = root;
                for (int token = start; token < start + length; token++) {
                    prefix = prefix.longer.computeIfAbsent(pool[token], _ -> new Prefix());
                }
                prefix.column = columns[ngram];
                weights[prefix.column] = given.length == 0 ? 1 : given[ngram];
            }
        }
    }

    static Term apply(Call call) {
        if (!call.attributes().has("pool_int64s")) {
            throw new UnsupportedException("a pool of strings is not supported");
        }
        Term x = call.input(0);
        Term rows =
                Axes.ofRank(x.rank() == 1 ? x.unsqueeze(0) : x, 2, "the input").cast(ElementType.INT64);
        Ngrams ngrams = new Ngrams(call.attributes());
        Term counts = call.trace()
                .host(List.of(rows), (host, arguments) -> List.of(ngrams.count(host, arguments.getFirst())))
                .getFirst();
        Term weights = call.trace().constant(call.trace().scope().capture(Tensor.of(ngrams.weights)));
        Term y = switch (call.attributes().choice("mode", Weighting.class)) {
            case TF -> counts;
            case IDF -> counts.min(1).mul(weights);
            case TFIDF -> counts.mul(weights);
        };
        return x.rank() == 1 ? y.squeeze(0) : y;
    }

    private Tensor count(HostFunction.Host host, Tensor rows) {
        int length = rows.type().extent(1);
        TensorType result = TensorType.of(ElementType.FLOAT32, rows.type().extent(0), weights.length);
        host.checkMemory(2 * result.byteSize());
        long[] tokens = rows.toLongArray();
        float[] counts = new float[(int) result.size()];
        for (int first = 0; first < tokens.length; first++) {
            host.checkpoint();
            int row = first / length;
            int end = (row + 1) * length;
            for (int skip = 0; skip <= maxSkip && skip < end - first; skip++) {
                Prefix prefix = root;
                long next = first;
                for (int size = 1; size <= longest && next < end && prefix != null; size++, next += skip + 1) {
                    prefix = prefix.longer.get(tokens[(int) next]);
                    // A single token is the same at every skip, and counts once.
                    if (prefix != null && prefix.column >= 0 && size >= shortest && (size > 1 || skip == 0)) {
                        counts[row * weights.length + prefix.column]++;
                    }
                }
            }
        }
        return Tensor.of(counts, result.shape());
    }

    private static void require(boolean holds, String complaint) {
        if (!holds) {
            throw new InvalidModelException(complaint);
        }
    }
}
