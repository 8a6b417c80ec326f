package dev.tensite.cpu.product;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;

/** Packs matrices that are computed in the call, for a product with so many rows that its tasks share the panels. */
final class PackPanels extends ParallelCommand {
    private static final int TASK_COLUMNS = 1024;

    private final Placed matrices;
    private final Layout sources;
    private final PanelShape shape;
    private final Packer packer;
    private final Region target;
    private final Split columns;

    PackPanels(Assembly assembly, Placed matrices, PanelShape shape, Region target) {
        this.matrices = matrices;
        this.shape = shape;
        this.target = target;
        packer = new Packer(shape, matrices.layout(), 1, assembly.kernels());
        sources = matrices.layout().leading(matrices.rank() - 2).merged();
        // Each thread packs the columns that it will multiply by.
        int sharing = Math.ceilDiv(assembly.threads(), sources.size());
        columns = Split.into(
                shape.columns(), Math.ceilDiv(shape.columns(), sharing * TASK_COLUMNS) * sharing, shape.panelWidth());
    }

    @Override
    protected int tasks() {
        return sources.size() * shape.chunks().count() * columns.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int batch = task / columns.count() / shape.chunks().count();
        int strip = task / shape.chunks().count() % columns.count();
        int chunk = task % shape.chunks().count();
        Arguments a = scratch.loading;
        matrices.region().point(a.y, frame, sources.offsetOf(batch), 0);
        target.point(a.z, frame, batch * shape.size() + shape.start(chunk, columns.start(strip)), shape.gap());
        packer.pack(a, chunk, columns.start(strip), columns.size(strip));
    }
}
