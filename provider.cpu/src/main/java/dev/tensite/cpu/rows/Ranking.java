package dev.tensite.cpu.rows;

import dev.tensite.ElementType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.program.Sort;
import java.util.Arrays;

/** The positions of the first few elements of each line in sorted order, for types that are stored as floats. */
public final class Ranking extends ParallelCommand {
    private final Region input;
    private final Layout starts;
    private final int length;
    private final int stride;
    private final Sort sort;
    private final Region target;
    private final Split lines;

    public static Placed append(Assembly assembly, Sort sort, Placed input, int[] shape) {
        int[] order = Axes.withLast(shape.length, sort.axis());
        Placed target = assembly.allocate(ElementType.INT64, shape, order);
        assembly.add("sort", new Ranking(input.select(order), sort, target.region()), input.region(), target.region());
        return target;
    }

    private Ranking(Placed matrix, Sort sort, Region target) {
        this.sort = sort;
        this.target = target;
        input = matrix.region();
        starts = matrix.layout().leading(matrix.rank() - 1).merged();
        length = matrix.extent(-1);
        stride = matrix.layout().stride(-1);
        lines = Split.tasks(starts.size(), 4L * length);
    }

    @Override
    protected int tasks() {
        return lines.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        float[] values = input.floats(frame);
        int count = sort.count();
        // Candidates gather until there are twice as many as wanted; then the better half stays and sets the bar.
        int room = (int) Math.min(length, 2L * count);
        long[] best = scratch.longs(Scratch.Use.TILE, room);
        for (int line = lines.start(task); line < lines.end(task); line++) {
            int at = input.base() + starts.offsetOf(line);
            if (count == 1) {
                target.longs(frame)[target.base() + line] = first(values, at);
                continue;
            }
            long bar = Long.MAX_VALUE;
            int held = 0;
            for (int i = 0; i < length; i++) {
                long entry = entry(values, at, i);
                if (entry < bar && held == room) {
                    Arrays.sort(best, 0, held);
                    held = count;
                    bar = best[count - 1];
                }
                if (entry < bar) {
                    best[held++] = entry;
                }
            }
            Arrays.sort(best, 0, held);
            for (int i = 0; i < count; i++) {
                target.longs(frame)[target.base() + line * count + i] = (int) best[i];
            }
        }
    }

    private int first(float[] values, int at) {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < length; i++) {
            best = Math.min(best, entry(values, at, i));
        }
        return (int) best;
    }

    /** The key above the position, so that equal keys keep their order. */
    private long entry(float[] values, int at, int position) {
        return (long) key(values[at + position * stride]) << 32 | position;
    }

    /** Smaller keys come first. Both zeros have one key, and so have all NaNs, above infinity. */
    private int key(float value) {
        int bits = Float.floatToIntBits(value);
        // Without a branch, which random signs would mispredict.
        int sign = bits >> 31;
        int rising = ((bits & Integer.MAX_VALUE) ^ sign) - sign;
        return sort.descending() ? -rising : rising;
    }
}
