package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.program.WindowReduce;
import dev.tensite.site.CallContext;
import java.util.Arrays;

/** The window reduction. */
final class Pooling {
    private Pooling() {}

    static Tensor evaluate(WindowReduce reduce, Tensor operand, TensorType result, CallContext context) {
        Arithmetic arithmetic = Arithmetic.of(result.elementType());
        long identity = arithmetic.identity(reduce.fold());
        int block = (int) Math.min(result.size(), Elements.BLOCK);
        Taps taps = new Taps(reduce.window(), operand.shape(), result.shape(), block);
        Elements source = Elements.of(operand);
        Elements target = Elements.allocate(result);
        long[] folded = new long[block];
        long[] words = new long[block];
        for (long first = 0; first < result.size(); first += block) {
            int count = (int) Math.min(block, result.size() - first);
            taps.moveTo((int) first, count);
            Arrays.fill(folded, identity);
            for (long tap = 0; tap < taps.size(); tap++) {
                context.checkpoint();
                taps.select(tap);
                taps.read(source, 0, identity, words);
                for (int i = 0; i < count; i++) {
                    folded[i] = arithmetic.fold(reduce.fold(), folded[i], words[i]);
                }
            }
            target.store(first, folded, count);
        }
        return target.toTensor(result);
    }
}
