package dev.tensite.cuda.kernel.product;

import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.WindowAxis;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One side of a product, as {@code [batch, batch, lines, depth]}: the left side's lines are rows, and the right side's are
 * columns.
 *
 * @param zeroPoints of the same shape, and constant along the depth
 * @param window if there is one, the tensor is images {@code [batch, batch, channels, spatial...]}, a line is a position
 *     of the window, and the depth is ordered as in {@link PackedFilters}
 */
public record Factor(Placed tensor, Optional<Placed> zeroPoints, Optional<Patches> window) {
    static final int LINES = 2;
    static final int DEPTH = 3;

    /** A window, and its number of positions along each axis. */
    public record Patches(Window window, Ints positions) {}

    public static Factor of(Placed matrices) {
        return new Factor(matrices, Optional.empty(), Optional.empty());
    }

    /** Adds the arguments, and chooses how to read. */
    Reading bind(Arguments arguments, String name) {
        arguments.operand(name, tensor);
        zeroPoints.ifPresent(zeros -> arguments.operand(name + "_zero", zeros));
        int spatial = 0;
        if (window.isPresent()) {
            Window taps = window.get().window();
            spatial = taps.size().size();
            int channels = tensor.extent(2);
            WindowAxis.bind(arguments, taps, tensor);
            arguments
                    .integer("channels", channels)
                    .space("pixels", window.get().positions().toArray())
                    .space("taps", Shapes.splice(taps.size().toArray(), 0, 0, Math.ceilDiv(channels, Tile.QUAD)));
        }
        return new Reading(order(), tensor.type(), zeroPoints.isPresent(), spatial);
    }

    private Reading.Order order() {
        if (window.isPresent()) {
            return Reading.Order.PATCHES;
        }
        if (hasQuadsAlong(DEPTH)) {
            return Reading.Order.DEPTH_VECTORS;
        }
        if (hasQuadsAlong(LINES)) {
            return Reading.Order.LINE_VECTORS;
        }
        return Math.abs(tensor.stride(DEPTH)) == 1 ? Reading.Order.DEPTH_SCALARS : Reading.Order.LINE_SCALARS;
    }

    /** Whether an axis consists of whole, aligned vectors. Buffers start at multiples of 16 bytes. */
    private boolean hasQuadsAlong(int axis) {
        return tensor.stride(axis) == 1
                && tensor.extent(axis) % Tile.QUAD == 0
                && tensor.offset() % Tile.QUAD == 0
                && IntStream.range(0, tensor.rank()).allMatch(a -> a == axis || tensor.stride(a) % Tile.QUAD == 0);
    }
}
