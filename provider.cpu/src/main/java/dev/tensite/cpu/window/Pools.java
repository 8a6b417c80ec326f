package dev.tensite.cpu.window;

import dev.tensite.ElementType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.pipeline.Destination;
import dev.tensite.cpu.pipeline.Ending;
import dev.tensite.cpu.pipeline.Epilogue;
import dev.tensite.cpu.pipeline.Expression;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.program.Fold;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns pooling into commands. */
public final class Pools {
    private static final int MOST_TAPS = 1 << 20;

    private Pools() {}

    /** Returns null unless this is a maximum or a sum of floats, or a maximum of small integers. */
    public static @Nullable Placed append(Assembly assembly, WindowReduce reduce, Placed operand, int[] shape) {
        Window window = reduce.window();
        boolean maximum = reduce.fold() == Fold.MAX;
        boolean sum = reduce.fold() == Fold.SUM && operand.type().isFloat();
        int channelAxis = channelAxis(window, operand.layout());
        if (operand.region().isWide() || !(maximum || sum) || channelAxis < 0 || !isTractable(window, operand)) {
            return null;
        }
        Placed input = Pipelines.unitAlong(assembly, operand, channelAxis);
        int[] order = Axes.withLast(shape.length, channelAxis);
        List<Slide> slides = new ArrayList<>();
        for (int i = 0; i < order.length - 1; i++) {
            slides.add(Slide.of(input.layout(), order[i], window, order[i]));
        }
        Placed start = filled(shape[channelAxis], maximum ? lowest(input.type()) : 0);
        Placed target = assembly.allocate(input.type(), shape, order);
        Expression result = maximum
                ? Expression.tile(false)
                : Epilogue.NONE.onFloats(input.type()).expression();
        boolean exact = shape[channelAxis] >= assembly.geometry().lanes();
        Destination destination =
                new Destination(assembly, Ending.startingFrom(start, result), target, order, exact, input.region());
        MapOp op = maximum ? MapOp.MAX : MapOp.ADD;
        assembly.add("pool", ChannelWindow.pooling(assembly, op, input, new Lines(slides), destination));
        return target;
    }

    /** A row of one value. */
    private static Placed filled(int channels, float value) {
        float[] row = new float[channels];
        Arrays.fill(row, value);
        return Constants.row(row);
    }

    private static boolean isTractable(Window window, Placed operand) {
        double taps = 1;
        for (int axis = 0; axis < operand.rank(); axis++) {
            taps *= window.size().get(axis);
        }
        return operand.rank() > 1 && taps <= MOST_TAPS && Slide.isModest(window, operand.layout());
    }

    /** Of the axes that the window leaves alone, one that is adjacent in memory, or else the longest; or -1. */
    private static int channelAxis(Window window, Layout layout) {
        int best = -1;
        for (int axis = 0; axis < layout.rank(); axis++) {
            boolean untouched = window.size().get(axis) == 1
                    && window.strides().get(axis) == 1
                    && window.padBefore().get(axis) == 0
                    && window.padAfter().get(axis) == 0;
            if (untouched && layout.stride(axis) == 1 && layout.extent(axis) > 1) {
                return axis;
            }
            if (untouched && (best < 0 || layout.extent(axis) >= layout.extent(best))) {
                best = axis;
            }
        }
        return best;
    }

    private static float lowest(ElementType type) {
        if (type.isFloat()) {
            return Float.NEGATIVE_INFINITY;
        }
        return type.isUnsigned() || type == ElementType.BOOL ? 0 : (float) -(1 << (8 * type.byteSize() - 1));
    }
}
