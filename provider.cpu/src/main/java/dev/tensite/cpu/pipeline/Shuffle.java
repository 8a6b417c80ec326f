package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies floats that change places within short stretches, as in a channel shuffle. A pipeline would spend its time on
 * starting rows of a few elements; this follows one table through each stretch.
 */
final class Shuffle extends ParallelCommand {
    private static final int SHORTEST = 16;
    private static final int LONGEST = 2048;

    private final Region source;
    private final Placed target;

    /** Where each stretch begins in the source. */
    private final Layout starts;

    private final int[] places;
    private final Split stretches;

    /** Returns null unless the target is dense, and its innermost axes lie close together but in another order in the source. */
    static @Nullable Shuffle of(Placed source, Placed target) {
        int[] order = target.layout().order();
        if (source.region().isWide()
                || target.size() < LONGEST
                || !target.layout().select(order).isRowMajor()) {
            return null;
        }
        Layout from = source.layout().broadcast(target.shape()).select(order).merged();
        int outer = from.rank();
        long span = 1;
        while (outer > 0 && from.stride(outer - 1) > 0 && span + reach(from, outer - 1) <= LONGEST) {
            span += reach(from, --outer);
        }
        Layout inner = from.select(IntStream.range(outer, from.rank()).toArray());
        boolean suits = inner.rank() > 1 && inner.stride(-1) > 1 && inner.size() >= SHORTEST && inner.size() <= LONGEST;
        return suits ? new Shuffle(source.region(), target, from.leading(outer), inner) : null;
    }

    private static long reach(Layout layout, int axis) {
        return (layout.extent(axis) - 1L) * layout.stride(axis);
    }

    private Shuffle(Region source, Placed target, Layout starts, Layout inner) {
        this.source = source;
        this.target = target;
        this.starts = starts;
        places = new int[inner.size()];
        Arrays.setAll(places, i -> inner.offsetOf(i) - inner.offset());
        stretches = Split.tasks(starts.size(), 2L * places.length);
    }

    @Override
    protected int tasks() {
        return stretches.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        float[] from = source.floats(frame);
        float[] to = target.region().floats(frame);
        for (int stretch = stretches.start(task); stretch < stretches.end(task); stretch++) {
            copy(from, source.base() + starts.offsetOf(stretch), to, target.start() + stretch * places.length, places);
        }
    }

    private static void copy(float[] from, int start, float[] to, int at, int[] places) {
        for (int i = 0; i < places.length; i++) {
            to[at + i] = from[start + places[i]];
        }
    }
}
