package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.site.CallContext;
import java.util.Arrays;

/** Reads elements as words, one after another along a walk. Each block is a checkpoint of the call. */
final class Source {
    /** Shorter rows do not repay a bulk copy. */
    private static final int MIN_ROW = 16;

    private final Elements elements;
    private final Walk walk;
    private final CallContext context;
    private final long[] words;
    private final int[] positions;
    private int next;
    private int end;

    /** The count is how many words the caller expects to read, and only sizes the buffer. */
    Source(Elements elements, Walk walk, long count, CallContext context) {
        this.elements = elements;
        this.walk = walk;
        this.context = context;
        words = new long[Math.clamp(count, 1, Elements.BLOCK)];
        positions = new int[words.length];
    }

    static Source dense(Tensor tensor, CallContext context) {
        return new Source(Elements.of(tensor), Walk.withInnermost(tensor.shape()), tensor.size(), context);
    }

    /** Reads one line along the given axes after another. */
    static Source lines(Tensor tensor, int[] axes, CallContext context) {
        return new Source(Elements.of(tensor), Walk.withInnermost(tensor.shape(), axes), tensor.size(), context);
    }

    long next() {
        if (next == end) {
            refill();
        }
        return words[next++];
    }

    /** Reads the next so many words. */
    void read(long[] into, int count) {
        for (int done = 0; done < count; ) {
            if (next == end) {
                refill();
            }
            int piece = Math.min(count - done, end - next);
            System.arraycopy(words, next, into, done, piece);
            next += piece;
            done += piece;
        }
    }

    private void refill() {
        context.checkpoint();
        next = 0;
        end = Math.min(walk.run(), words.length);
        if (walk.rowLength() >= MIN_ROW && walk.stride() == 1) {
            elements.load(walk.position(), words, end);
            walk.advance(end);
        } else if (walk.rowLength() >= MIN_ROW && walk.stride() == 0) {
            elements.load(walk.position(), words, 1);
            Arrays.fill(words, 1, end, words[0]);
            walk.advance(end);
        } else {
            end = words.length;
            for (int i = 0; i < end; i++) {
                positions[i] = walk.next();
            }
            elements.gather(positions, words, end);
        }
    }
}
