package dev.tensite.formats.onnx.indexing;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.program.Elementwise.Binary;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** Keeps the positions where a condition holds. Only their list is made on the host; the rest stays in programs. */
final class Filtering {
    private Filtering() {}

    static Term nonZero(Call call) {
        Term x = call.input(0);
        Term positions = whereTrue(x.cast(ElementType.BOOL)).unsqueeze(0);
        Term strides = column(call.trace(), Shapes.strides(x.shape()));
        return positions.div(strides).zip(Binary.REM, column(call.trace(), x.shape()));
    }

    static Term compress(Call call) {
        Term x = call.input(0);
        Term positions =
                whereTrue(Axes.ofRank(call.input(1), 1, "the condition").cast(ElementType.BOOL));
        return call.attributes().has("axis")
                ? x.gather(call.axis(0, x), positions)
                : x.reshape(x.size()).gather(0, positions);
    }

    private static Term column(Trace trace, int[] values) {
        return trace.longs(Arrays.stream(values).asLongStream().toArray()).unsqueeze(1);
    }

    /** Older exporters write a range as the non-zero positions of a constant, which need not end the program. */
    private static Term whereTrue(Term condition) {
        Trace trace = condition.trace();
        if (condition.constant().isPresent()) {
            return trace.constant(positions(trace.read(condition), _ -> {}));
        }
        HostFunction search = (host, arguments) -> List.of(positions(arguments.getFirst(), host::checkMemory));
        return trace.host(List.of(condition), search).getFirst();
    }

    private static Tensor positions(Tensor condition, LongConsumer checkMemory) {
        boolean[] flags = condition.toBooleanArray();
        int count = 0;
        for (boolean flag : flags) {
            count += flag ? 1 : 0;
        }
        checkMemory.accept(2L * count * Long.BYTES);
        long[] positions = new long[count];
        for (int position = 0, next = 0; next < count; position++) {
            if (flags[position]) {
                positions[next++] = position;
            }
        }
        return Tensor.of(positions);
    }
}
