package dev.tensite.cpu.rows;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Epilogue;
import dev.tensite.cpu.pipeline.Expression;
import dev.tensite.cpu.pipeline.Pipeline;
import dev.tensite.cpu.pipeline.Pipelines;
import java.util.Arrays;

/** Softmax along one axis. */
public final class SoftmaxRows extends ParallelCommand {
    private final Region input;
    private final Layout starts;
    private final int length;
    private final int stride;
    private final Split rows;
    private final Kernel softmax;
    private final Kernel scale;
    private final Pipeline store;

    public static Placed append(Assembly assembly, Placed operand, int axis) {
        Placed input = Pipelines.unitAlong(assembly, operand, axis);
        int[] order = Axes.withLast(input.layout().order(), axis);
        Placed target = assembly.allocate(input.type(), input.shape(), order);
        Expression rounded = Epilogue.NONE.onFloats(input.type()).expression();
        Pipeline store = Pipelines.epilogue(assembly, rounded, target, order);
        assembly.add("softmax", new SoftmaxRows(assembly, input.select(order), store), input.region());
        return target;
    }

    private SoftmaxRows(Assembly assembly, Placed matrix, Pipeline store) {
        this.store = store;
        input = matrix.region();
        starts = matrix.layout().leading(matrix.rank() - 1).merged();
        length = matrix.extent(-1);
        stride = assembly.geometry().pad(length);
        rows = Split.tasks(starts.size(), 4L * stride);
        softmax = assembly.kernels().get(new KernelSpec.RowSoftmax());
        scale = assembly.kernels().get(new KernelSpec.RowScale());
    }

    @Override
    protected int tasks() {
        return rows.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        Arguments a = scratch.arguments;
        a.rows = rows.size(task);
        a.columns = stride;
        float[] tile = scratch.floats(Scratch.Use.TILE, a.rows * stride);
        for (int i = 0; i < a.rows; i++) {
            int from = input.base() + starts.offsetOf(rows.start(task) + i);
            System.arraycopy(input.floats(frame), from, tile, i * stride, length);
            Arrays.fill(tile, i * stride + length, (i + 1) * stride, Float.NEGATIVE_INFINITY);
        }
        a.x.set(tile, 0, stride);
        a.out.set(tile, 0, stride);
        a.z.set(scratch.floats(Scratch.Use.BETWEEN, a.rows), 0, 0);
        softmax.run(a);
        scale.run(a);
        scratch.tile.set(tile, 0, stride);
        store.run(frame, scratch, rows.start(task), a.rows, 0, length, true);
    }
}
