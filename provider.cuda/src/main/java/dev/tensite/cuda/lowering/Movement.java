package dev.tensite.cuda.lowering;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.GatherKernel;
import dev.tensite.cuda.kernel.ScatterKernel;
import dev.tensite.cuda.kernel.WrapKernel;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.program.Ints;
import dev.tensite.program.Pad;
import dev.tensite.program.Scatter;
import dev.tensite.program.View;
import java.util.List;

/** The primitives that only move elements. */
final class Movement {
    private final Script script;

    Movement(Script script) {
        this.script = script;
    }

    /** Launches nothing, unless strides cannot say it. */
    Placed view(Placed source, View view) {
        return source.view(view).or(() -> script.copyOf(source).view(view)).orElseThrow();
    }

    Placed reshape(Placed source, int[] shape) {
        return view(source, new View(Ints.of(shape), 0, Ints.of(Shapes.strides(shape))));
    }

    Placed concat(List<Placed> parts, int axis, Placed target) {
        int done = 0;
        for (Placed part : parts) {
            script.copy(part, target.slice(axis, done, part.extent(axis)));
            done += part.extent(axis);
        }
        return target;
    }

    Placed pad(Placed source, Pad pad, Placed fill, Placed target) {
        Placed inside = script.copy(fill, target);
        for (int axis = 0; axis < source.rank(); axis++) {
            inside = inside.slice(axis, pad.before().get(axis), source.extent(axis));
        }
        script.copy(source, inside);
        return target;
    }

    Placed wrap(Placed indices, int extent) {
        Placed target = Placed.fresh(ElementType.INT64, indices.shape());
        if (target.size() > 0) {
            script.add(WrapKernel.call(script.rowMajor(indices), script.bounds(extent), target));
        }
        return target;
    }

    Placed gather(Placed data, int axis, Placed indices, Placed target) {
        if (target.size() == 0) {
            wrap(indices, data.extent(axis));
        } else {
            script.add(GatherKernel.call(data, axis, indices, script.bounds(data.extent(axis)), target));
        }
        return target;
    }

    Placed scatter(Scatter scatter, List<Placed> operands, Placed target) {
        Placed positions = wrap(operands.get(1), target.extent(0));
        script.copy(operands.getFirst(), target);
        if (target.size() > 0 && positions.size() > 0) {
            script.add(ScatterKernel.call(scatter.fold(), positions, script.rowMajor(operands.get(2)), target));
        }
        return target;
    }
}
