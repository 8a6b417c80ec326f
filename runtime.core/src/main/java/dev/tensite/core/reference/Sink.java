package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.site.CallContext;

/** Makes a tensor of words given in row-major order. Each block is a checkpoint of the call. */
final class Sink {
    private final TensorType type;
    private final Elements elements;
    private final CallContext context;
    private final long[] words;
    private long stored;
    private int held;

    Sink(TensorType type, CallContext context) {
        this.type = type;
        this.context = context;
        elements = Elements.allocate(type);
        words = new long[Math.clamp(type.size(), 1, Elements.BLOCK)];
    }

    void put(long word) {
        if (held == words.length) {
            flush();
        }
        words[held++] = word;
    }

    Tensor finish() {
        flush();
        return elements.toTensor(type);
    }

    private void flush() {
        context.checkpoint();
        elements.store(stored, words, held);
        stored += held;
        held = 0;
    }
}
