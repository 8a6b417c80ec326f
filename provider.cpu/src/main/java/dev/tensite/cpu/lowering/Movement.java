package dev.tensite.cpu.lowering;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.program.Ints;
import dev.tensite.program.Pad;
import dev.tensite.program.View;
import java.util.ArrayList;
import java.util.List;

/** Operations that only rearrange elements. */
final class Movement {
    /** A shorter axis is not worth keeping innermost. */
    private static final int LONG_AXIS = 8;

    private final Assembly assembly;

    Movement(Assembly assembly) {
        this.assembly = assembly;
    }

    Placed view(View view, Placed operand) {
        return restride(
                operand, new Layout(view.shape().toArray(), view.strides().toArray(), view.offset()));
    }

    Placed reshape(Placed operand, int[] shape) {
        return restride(operand, Layout.rowMajor(shape));
    }

    /** Applies a view to the operand, or else to a copy that keeps as much of the operand's order as it can. */
    private Placed restride(Placed operand, Layout view) {
        Layout direct = operand.layout().view(view);
        if (direct != null) {
            return operand.with(direct);
        }
        int[] shape = operand.shape();
        int[] own = operand.layout().order();
        int innermost = own.length - 1;
        while (innermost > 0 && shape[own[innermost]] < LONG_AXIS) {
            innermost--;
        }
        for (int[] order : orders(own, own[innermost])) {
            Layout onCopy = Layout.dense(shape, order).view(view);
            if (onCopy != null) {
                return copyOf(operand, order).with(onCopy);
            }
        }
        return copyOf(operand, Axes.natural(shape.length)).with(view);
    }

    /** An operand's own order, and then those that end with one axis and more and more of its neighbours. */
    private static List<int[]> orders(int[] own, int axis) {
        List<int[]> orders = new ArrayList<>(List.of(own));
        for (int count = 1; count <= 3; count++) {
            for (int first = Math.max(0, axis - count + 1); first <= axis && first + count <= own.length; first++) {
                int[] order = Axes.natural(own.length);
                for (int i = first; i < first + count; i++) {
                    order = Axes.withLast(order, i);
                }
                orders.add(order);
            }
        }
        return orders;
    }

    /** The parts of a split are views of one value, and share a copy. */
    private Placed copyOf(Placed operand, int[] order) {
        return assembly.once(List.of(operand, Ints.of(order)), () -> Pipelines.rearrange(assembly, operand, order));
    }

    Placed pad(Pad pad, Placed operand, Placed filler, int[] shape) {
        Placed target =
                assembly.allocate(operand.type(), shape, operand.layout().order());
        Layout rest = target.layout();
        for (int axis = 0; axis < shape.length; axis++) {
            int before = pad.before().get(axis);
            int extent = operand.extent(axis);
            Pipelines.copy(assembly, filler, target.with(rest.slice(axis, 0, before)));
            Pipelines.copy(
                    assembly,
                    filler,
                    target.with(rest.slice(axis, before + extent, pad.after().get(axis))));
            rest = rest.slice(axis, before, extent);
        }
        Pipelines.copy(assembly, operand, target.with(rest));
        return target;
    }
}
