package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.util.List;

/** Fills a tensor a block at a time, from as many words of each of some sources. */
final class Blocks {
    interface Step {
        /** Has a row of words for each source, and leaves the results in the first row. */
        void apply(long[][] words, int count);
    }

    private Blocks() {}

    static Tensor map(List<Source> sources, Elements target, TensorType result, Step step) {
        long[][] words = new long[sources.size()][(int) Math.min(result.size(), Elements.BLOCK)];
        for (long done = 0; done < result.size(); done += Elements.BLOCK) {
            int count = (int) Math.min(Elements.BLOCK, result.size() - done);
            for (int i = 0; i < words.length; i++) {
                sources.get(i).read(words[i], count);
            }
            step.apply(words, count);
            target.store(done, words[0], count);
        }
        return target.toTensor(result);
    }
}
