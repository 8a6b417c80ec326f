package dev.tensite.core.rewrite;

import dev.tensite.core.graph.Shapes;
import dev.tensite.program.Conv;
import dev.tensite.program.Ints;
import dev.tensite.program.Node;
import dev.tensite.program.Pad;
import dev.tensite.program.Program;
import dev.tensite.program.Window;
import java.util.Arrays;
import java.util.List;

/** Makes zeros around a convolution's input its own padding. Exports from TensorFlow state them as a step of their own. */
final class PadFolding {
    private PadFolding() {}

    static void find(Program program, Edits edits) {
        for (Node node : program.nodes()) {
            Node source =
                    node.operation() instanceof Conv ? node.input(0).producer().orElse(null) : null;
            if (source != null
                    && node.operation() instanceof Conv(Window window, int groups)
                    && source.operation() instanceof Pad(Ints before, Ints after)
                    && Match.number(source.input(1)) == 0
                    && isSpatial(before)
                    && isSpatial(after)) {
                Window wider = new Window(
                        window.size(),
                        window.strides(),
                        window.dilations(),
                        sum(window.padBefore(), before),
                        sum(window.padAfter(), after));
                edits.replace(
                        node, terms -> terms.apply(new Conv(wider, groups), List.of(source.input(0), node.input(1))));
            }
        }
    }

    /** Whether batch and channels are left alone. */
    private static boolean isSpatial(Ints pads) {
        return pads.get(0) == 0 && pads.get(1) == 0;
    }

    private static Ints sum(Ints own, Ints pads) {
        int[] sums = new int[own.size()];
        Arrays.setAll(sums, axis -> Shapes.extent((long) own.get(axis) + pads.get(axis + 2)));
        return Ints.of(sums);
    }
}
