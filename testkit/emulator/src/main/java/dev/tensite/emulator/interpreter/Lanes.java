package dev.tensite.emulator.interpreter;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** An immutable set of a block's threads. */
final class Lanes {
    private final long[] words;
    private int @Nullable [] runs;

    private Lanes(long[] words) {
        this.words = words;
    }

    static Lanes none(int threads) {
        return new Lanes(new long[Math.ceilDiv(threads, Long.SIZE)]);
    }

    static Lanes all(int threads) {
        var bits = new BitSet();
        bits.set(0, threads);
        return new Lanes(bits.toLongArray());
    }

    /** The threads as ranges, each a start and an exclusive end, so that loops over them are dense. */
    int[] runs() {
        if (runs == null) {
            BitSet bits = BitSet.valueOf(words);
            var found = new int[2 * bits.cardinality()];
            int count = 0;
            for (int from = bits.nextSetBit(0); from >= 0; from = bits.nextSetBit(found[count - 1])) {
                found[count++] = from;
                found[count++] = bits.nextClearBit(from);
            }
            runs = Arrays.copyOf(found, count);
        }
        return runs;
    }

    boolean isEmpty() {
        for (long word : words) {
            if (word != 0) {
                return false;
            }
        }
        return true;
    }

    boolean contains(int thread) {
        return thread >>> 6 < words.length && (words[thread >>> 6] >>> thread & 1) != 0;
    }

    @SuppressWarnings("ReferenceEquality") // The usual case, and the reason why operations keep an unchanged set.
    boolean covers(Lanes other) {
        if (other != this) {
            for (int i = 0; i < words.length; i++) {
                if ((other.words[i] & ~words[i]) != 0) {
                    return false;
                }
            }
        }
        return true;
    }

    Lanes plus(Lanes other) {
        if (other.covers(this)) {
            return other;
        }
        if (covers(other)) {
            return this;
        }
        var union = new long[words.length];
        Arrays.setAll(union, i -> words[i] | other.words[i]);
        return new Lanes(union);
    }

    Lanes minus(Lanes other) {
        var rest = new long[words.length];
        Arrays.setAll(rest, i -> words[i] & ~other.words[i]);
        return keepingIdentity(rest);
    }

    /** Those threads whose predicate, which is 0 or 1, has a value. */
    Lanes where(long[] predicate, boolean value) {
        var chosen = new long[words.length];
        for (int word = 0; word < words.length; word++) {
            long bits = 0;
            int end = words[word] == 0 ? 0 : Math.min(predicate.length, (word + 1) * Long.SIZE);
            for (int thread = word * Long.SIZE; thread < end; thread++) {
                bits |= predicate[thread] << thread;
            }
            chosen[word] = words[word] & (value ? bits : ~bits);
        }
        return keepingIdentity(chosen);
    }

    private Lanes keepingIdentity(long[] changed) {
        return Arrays.equals(changed, words) ? this : new Lanes(changed);
    }
}
