package dev.tensite.server.protocol;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.tensite.server.limits.Refusal;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One reading of a body's JSON. Gson holds a string of any length in memory, several times over, so this bounds all
 * the text but tensors' elements, and each of those by itself.
 */
final class JsonPart implements AutoCloseable {
    private static final int MAX_TEXT = 1 << 20;

    /** A tensor of the highest rank, within its input. */
    private static final int MAX_NESTING = 40;

    private final JsonReader json;
    private int allowance = MAX_TEXT;

    /** Takes one element from the reader. */
    interface Elements {
        void accept(JsonReader json, long index) throws IOException;
    }

    JsonPart(Body body) throws IOException {
        Reader text =
                new InputStreamReader(new Prefix(body.open(), body.jsonSize()), StandardCharsets.UTF_8.newDecoder());
        json = new JsonReader(new FilterReader(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                if (allowance < 0) {
                    throw new Refusal(
                            Refusal.TOO_LARGE,
                            "the request's JSON, apart from the numbers of its tensors, is above the limit of 1 MiB");
                }
                int count = super.read(buffer, offset, length);
                allowance -= Math.max(count, 0);
                return count;
            }
        });
        json.setStrictness(Strictness.STRICT);
        json.setNestingLimit(MAX_NESTING);
    }

    JsonReader json() {
        return json;
    }

    /** Goes through an array of elements, flat or nested, and returns how they lay. */
    Nesting elements(Elements elements) throws IOException {
        int outside = allowance;
        // Python's libraries write NaN and Infinity without quotes.
        json.setStrictness(Strictness.LENIENT);
        Nesting nesting = new Nesting();
        visit(elements, nesting, 0);
        json.setStrictness(Strictness.STRICT);
        allowance = outside;
        return nesting;
    }

    private void visit(Elements elements, Nesting nesting, int depth) throws IOException {
        json.beginArray();
        long length = 0;
        for (; json.hasNext(); length++) {
            allowance = MAX_TEXT;
            if (json.peek() == JsonToken.BEGIN_ARRAY) {
                visit(elements, nesting, depth + 1);
            } else {
                elements.accept(json, nesting.count);
                nesting.element(depth);
            }
        }
        json.endArray();
        nesting.array(depth, length);
    }

    @Override
    public void close() throws IOException {
        json.close();
    }

    /** The arrangement of a tensor's elements in arrays. */
    static final class Nesting {
        private final long[] lengths = new long[MAX_NESTING];
        private int rank;
        private int elementDepth = -1;
        private long count;
        private boolean ragged;

        private Nesting() {
            Arrays.fill(lengths, -1);
        }

        private void element(int depth) {
            ragged |= count > 0 && elementDepth != depth;
            elementDepth = depth;
            count++;
        }

        private void array(int depth, long length) {
            ragged |= lengths[depth] >= 0 && lengths[depth] != length;
            lengths[depth] = length;
            rank = Math.max(rank, depth + 1);
        }

        long count() {
            return count;
        }

        boolean isRagged() {
            return ragged || (count > 0 && elementDepth != rank - 1);
        }

        /** The lengths of the arrays, from the outermost in. */
        List<Long> shape() {
            return LongStream.of(lengths).limit(rank).boxed().toList();
        }
    }

    /** The first bytes of a stream. */
    private static final class Prefix extends InputStream {
        private final InputStream whole;
        private long left;

        Prefix(InputStream whole, long length) {
            this.whole = whole;
            this.left = length;
        }

        @Override
        public int read() throws IOException {
            return left-- > 0 ? whole.read() : -1;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = left <= 0 ? -1 : whole.read(buffer, offset, (int) Math.min(length, left));
            left -= Math.max(count, 0);
            return count;
        }

        @Override
        public void close() throws IOException {
            whole.close();
        }
    }
}
