package dev.tensite.cpu.lowering;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.PlainWindows;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipelines;

/** Blends slices of {@code [outer, extent, slice]} in pairs, giving {@code [outer, count, slice]}. */
final class Interpolation extends ParallelCommand {
    private final Placed data;
    private final Placed picks;
    private final Placed weights;
    private final Region target;
    private final int extent;
    private final int count;
    private final int slice;
    private final Split slices;
    private final Kernel kernel;

    /**
     * Appends the commands for floats, whose axes keep their order in memory.
     *
     * @param picks checked indices, row-major
     */
    static Placed append(Assembly assembly, int axis, Placed operand, Placed picks, Placed weights, int[] shape) {
        int[] order = operand.layout().order();
        Placed data =
                operand.layout().select(order).isRowMajor() ? operand : Pipelines.rearrange(assembly, operand, order);
        Placed factors = Pipelines.rowMajor(assembly, weights);
        Placed target = assembly.allocate(data.type(), shape, order);
        Command command = new Interpolation(assembly, axis, data, picks, factors, target);
        assembly.add("interpolate", command, data.region(), picks.region(), factors.region(), target.region());
        return target;
    }

    private Interpolation(Assembly assembly, int axis, Placed data, Placed picks, Placed weights, Placed target) {
        this.data = data;
        this.picks = picks;
        this.weights = weights;
        this.target = target.region();
        extent = data.extent(axis);
        count = target.extent(axis);
        slice = target.layout().stride(axis);
        slices = Split.tasks(target.size() / slice, slice + 4L);
        kernel = slice < assembly.geometry().lanes()
                ? PlainWindows::blend
                : assembly.kernels().get(new KernelSpec.Blend());
    }

    @Override
    protected int tasks() {
        return slices.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        Arguments a = scratch.arguments;
        long[] indices = picks.region().longs(frame);
        a.offsets = scratch.ints(Scratch.Use.RIGHT, 2 * Math.min(count, slices.step()));
        a.columns = slice;
        a.gap = count;
        for (int next = slices.start(task); next < slices.end(task); next += a.rows) {
            int first = next % count;
            a.rows = Math.min(slices.end(task) - next, count - first);
            for (int i = 0; i < a.rows; i++) {
                a.offsets[2 * i] = (int) indices[picks.start() + first + i] * slice;
                a.offsets[2 * i + 1] = (int) indices[picks.start() + count + first + i] * slice;
            }
            data.region().point(a.x, frame, data.layout().offset() + next / count * extent * slice, 0);
            weights.region().point(a.y, frame, weights.layout().offset() + first, 0);
            target.point(a.out, frame, next * slice, slice);
            kernel.run(a);
        }
    }
}
