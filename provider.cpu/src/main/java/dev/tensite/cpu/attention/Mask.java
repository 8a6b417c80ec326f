package dev.tensite.cpu.attention;

import dev.tensite.ElementType;
import dev.tensite.core.composite.Attention;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.pipeline.Pipelines;
import java.util.List;

/**
 * The mask of an attention. Padding and causal masks end their rows with a tail of hidden keys, whose weights are zero
 * unless their scores are huge.
 *
 * @param tails two numbers for each row: the length of its tail, and how far that lies below the element before it
 */
record Mask(Heads elements, Heads tails) {
    /** Exporters hide keys with -10,000 or less. */
    private static final float HIDING = -4096;

    /** A mask of at most this size, as a start for the sums, costs them no accuracy. */
    private static final float SLIGHT = 16;

    /** A float counts this far. */
    private static final int LONGEST_TAIL = 1 << 24;

    /** Appends what a mask needs for scores of the given shape. Layers that share it share those commands too. */
    static Mask of(Assembly assembly, Placed mask, int[] scores) {
        int last = scores.length - 1;
        int[] own = mask.layout().broadcast(scores).withoutRepeats().shape();
        own[last] = scores[last];
        Placed rows = Pipelines.unitAlong(
                assembly, mask.with(mask.layout().withoutRepeats().broadcast(own)), last);
        Placed tails = assembly.once(List.of(Mask.class, rows), () -> appendTails(assembly, rows));
        int[] pairs = scores.clone();
        pairs[last] = 2;
        int[] heads = Layout.rowMajor(scores).leading(last - 1).shape();
        return new Mask(Heads.of(rows.broadcast(scores), heads), Heads.of(tails.broadcast(pairs), heads));
    }

    private static Placed appendTails(Assembly assembly, Placed rows) {
        int[] shape = rows.shape();
        shape[shape.length - 1] = 2;
        Placed tails = assembly.allocate(ElementType.FLOAT32, shape);
        Layout starts = rows.layout().leading(rows.rank() - 1).merged();
        int length = Math.min(rows.extent(-1), LONGEST_TAIL);
        Command command = frame -> {
            for (int row = 0; row < starts.size(); row++) {
                int end = rows.region().base() + starts.offsetOf(row) + rows.extent(-1);
                measure(
                        rows.region().floats(frame),
                        end,
                        length,
                        tails.region().floats(frame),
                        tails.start() + 2 * row);
            }
        };
        assembly.add("mask", command, rows.region(), tails.region());
        return tails;
    }

    private static void measure(float[] mask, int end, int length, float[] pairs, int at) {
        int count = 0;
        float highest = Float.NEGATIVE_INFINITY;
        while (count < length - 1 && mask[end - 1 - count] <= HIDING) {
            float element = mask[end - 1 - count++];
            highest = element > highest ? element : highest;
        }
        float before = mask[end - 1 - count];
        pairs[at] = before > HIDING ? count : 0;
        pairs[at + 1] = before - highest;
    }

    /** How many of the last keys are hidden from all of some queries. */
    int hidden(Frame frame, int head, int row, int rows) {
        return (int) least(frame, tails.start(head, row), rows);
    }

    /** By how much at least they are. */
    float margin(Frame frame, int head, int row, int rows) {
        return least(frame, tails.start(head, row) + 1, rows);
    }

    private float least(Frame frame, int first, int rows) {
        float[] pairs = tails.region().floats(frame);
        int stride = tails.matrix().stride(0);
        float least = pairs[first];
        for (int row = 1; row < rows && stride != 0 && least > 0; row++) {
            least = Math.min(least, pairs[first + row * stride]);
        }
        return least;
    }

    /** Makes the next product add the mask of some queries to its sums. */
    void addTo(Arguments a, Frame frame, int head, int row) {
        elements.point(a.z, frame, head, row);
        if (a.z.stride == 0 && admitsAny(a.z)) {
            a.start.follow(a.z, false);
        } else {
            a.adds = true;
        }
    }

    /** Whether a row of the mask lets some key through. If so, it does not matter how the other keys' scores round. */
    private boolean admitsAny(Block row) {
        for (int i = 0; i < elements.matrix().extent(1); i++) {
            if (Math.abs(row.floats[row.offset + i]) <= SLIGHT) {
                return true;
            }
        }
        return false;
    }

    /** Puts the elements that {@linkplain Attention#replaces replace} scores in their places. */
    void overwrite(Block scores, Frame frame, int head, int firstRow, int rows) {
        float[] mask = elements.region().floats(frame);
        for (int row = 0; row < rows; row++) {
            int from = elements.start(head, firstRow + row);
            for (int i = 0; i < elements.matrix().extent(1); i++) {
                if (mask[from + i] <= Attention.REPLACING) {
                    scores.floats[scores.offset + row * scores.stride + i] = mask[from + i];
                }
            }
        }
    }
}
