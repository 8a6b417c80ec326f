package dev.tensite.cpu.rows;

import dev.tensite.ElementType;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipelines;
import java.util.List;

/** Layer normalisation. */
public final class NormRows extends ParallelCommand {
    private final LayerNorm norm;
    private final Placed input;
    private final Placed gain;
    private final Placed bias;
    private final Region target;
    private final int length;
    private final Split rows;
    private final Kernel kernel;

    public static Placed append(Assembly assembly, LayerNorm norm, List<Placed> operands) {
        Placed input = operands.getFirst();
        int[] shape = input.shape();
        int[] order = Axes.withLast(input.layout().order(), shape.length - 1);
        if (!input.layout().select(order).isRowMajor()) {
            input = Pipelines.rearrange(assembly, input, order);
        }
        Placed gain = Pipelines.rowMajor(assembly, operands.get(1));
        Placed bias = Pipelines.rowMajor(assembly, operands.get(2));
        ElementType type = input.type();
        Placed target = assembly.allocate(type, shape, order);
        NormRows command = new NormRows(assembly, norm, input, gain, bias, target.region());
        assembly.add("layer norm", command, input.region(), gain.region(), bias.region(), target.region());
        return Pipelines.rounded(assembly, target);
    }

    private NormRows(Assembly assembly, LayerNorm norm, Placed input, Placed gain, Placed bias, Region target) {
        this.norm = norm;
        this.input = input;
        this.gain = gain;
        this.bias = bias;
        this.target = target;
        length = input.extent(-1);
        rows = Split.tasks(input.size() / length, 2L * length);
        kernel = assembly.kernels().get(new KernelSpec.RowNorm());
    }

    @Override
    protected int tasks() {
        return rows.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        Arguments a = scratch.arguments;
        int offset = rows.start(task) * length;
        target.point(a.out, frame, offset, length);
        input.region().point(a.x, frame, input.layout().offset() + offset, length);
        gain.region().point(a.y, frame, gain.layout().offset(), 0);
        bias.region().point(a.z, frame, bias.layout().offset(), 0);
        a.rows = rows.size(task);
        a.columns = length;
        a.scalar = (float) norm.epsilon();
        a.centred = norm.centred();
        kernel.run(a);
    }
}
