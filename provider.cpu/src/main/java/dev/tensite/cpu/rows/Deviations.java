package dev.tensite.cpu.rows;

import dev.tensite.ElementType;
import dev.tensite.core.composite.SquaredDeviation;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Reduce;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A {@link SquaredDeviation} of lines that lie side by side. This sums them in parts, and a reduction adds up those. */
public final class Deviations extends ParallelCommand {
    private static final int ROWS_IN_PART = 64;

    private final Placed input;
    private final Placed centres;
    private final Placed partial;
    private final Kernel kernel;
    private final int channels;
    private final int joined;
    private final int width;
    private final Split parts;

    /** Returns null for any other layout, and for any type but float32. */
    public static @Nullable Placed append(Assembly assembly, Placed input, Placed centre) {
        if (input.type() != ElementType.FLOAT32 || !input.layout().isUnit(1)) {
            return null;
        }
        Deviations command = new Deviations(assembly, input, Pipelines.rowMajor(assembly, centre));
        assembly.add("deviation", command, input.region(), command.centres.region(), command.partial.region());
        return Reductions.append(assembly, new Reduce(Fold.SUM, Ints.of(2)), command.partial, centre.shape());
    }

    private Deviations(Assembly assembly, Placed input, Placed centres) {
        this.input = input;
        this.centres = centres;
        kernel = assembly.kernels().map(MapOp.ADD_SQUARE);
        channels = input.extent(1);
        joined = input.layout().stride(2) == channels ? Math.max(1, Reductions.JOINED_WIDTH / channels) : 1;
        width = assembly.geometry().pad(joined * channels);
        parts = Split.atMost(input.extent(2), ROWS_IN_PART * joined, joined);
        int[] shape = {input.extent(0), channels, parts.count()};
        partial = assembly.allocate(ElementType.FLOAT32, shape, new int[] {0, 2, 1});
    }

    @Override
    protected int tasks() {
        return input.extent(0) * parts.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int image = task / parts.count();
        int part = task % parts.count();
        // The sums, and after them the centres.
        float[] rows = scratch.floats(Scratch.Use.TILE, 2 * width);
        Arrays.fill(rows, 0, 2 * width, 0);
        for (int i = 0; i < joined; i++) {
            System.arraycopy(
                    centres.region().floats(frame),
                    centres.start() + image * channels,
                    rows,
                    width + i * channels,
                    channels);
        }
        Arguments a = scratch.arguments;
        int stride = input.layout().stride(2);
        int first = input.layout().offset() + image * input.layout().stride(0) + parts.start(part) * stride;
        input.region().point(a.y, frame, first, joined * stride);
        a.out.set(rows, 0, 0);
        a.x.set(rows, 0, 0);
        a.z.set(rows, width, 0);
        a.rows = parts.size(part) / joined;
        a.columns = width;
        kernel.run(a);

        int rest = a.y.offset + a.rows * a.y.stride;
        for (int i = 0; i < parts.size(part) % joined * channels; i++) {
            float deviation = a.y.floats[rest + i] - rows[width + i];
            rows[i] += deviation * deviation;
        }
        for (int i = joined * channels - 1; i >= channels; i--) {
            rows[i - channels] += rows[i];
        }
        System.arraycopy(rows, 0, partial.region().floats(frame), partial.start() + task * channels, channels);
    }
}
