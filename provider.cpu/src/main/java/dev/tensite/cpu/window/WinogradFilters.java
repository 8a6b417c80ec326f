package dev.tensite.cpu.window;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.product.PanelShape;
import dev.tensite.cpu.product.Panels;
import org.jspecify.annotations.Nullable;

/** The 3 by 3 filters of a {@link Winograd} convolution, spread to 4 by 4 points: a packed matrix for each point. */
record WinogradFilters(Region region, PanelShape shape, boolean finite) {
    static final int POINTS = 16;

    /** Returns null unless the weights are a constant whose sums are all finite. */
    static @Nullable WinogradFilters of(Assembly assembly, Placed weights) {
        PanelShape shape = new PanelShape(assembly.geometry(), weights.extent(1), weights.extent(0));
        WinogradFilters filters = assembly.constants()
                .packed(
                        weights,
                        WinogradFilters.class,
                        WinogradFilters.class,
                        (elements, room) -> spread(
                                elements, weights.layout(), shape, room.allocate(Panels.totalSize(shape, POINTS))));
        return filters != null && filters.finite ? filters : null;
    }

    private static WinogradFilters spread(float[] weights, Layout layout, PanelShape shape, Region region) {
        float[] packed = region.ownFloats();
        int size = shape.size();
        double[] points = new double[POINTS];
        boolean finite = true;
        for (int channel = 0; channel < shape.depth(); channel++) {
            for (int filter = 0; filter < shape.columns(); filter++) {
                int from = layout.offset() + filter * layout.stride(0) + channel * layout.stride(1);
                for (int row = 0; row < 3; row++) {
                    for (int column = 0; column < 3; column++) {
                        points[4 * row + column] = weights[from + row * layout.stride(2) + column * layout.stride(3)];
                    }
                    spreadLine(points, 4 * row, 1);
                }
                for (int column = 0; column < 4; column++) {
                    spreadLine(points, column, 4);
                }
                int to = region.base() + shape.indexOf(channel, filter);
                for (int point = 0; point < POINTS; point++) {
                    packed[to + point * size] = (float) points[point];
                    finite &= Float.isFinite((float) points[point]);
                }
            }
        }
        return new WinogradFilters(region, shape, finite);
    }

    /** Turns three taps into four points, in place. */
    private static void spreadLine(double[] values, int at, int stride) {
        double ends = values[at] + values[at + 2 * stride];
        double middle = values[at + stride];
        values[at + 3 * stride] = values[at + 2 * stride];
        values[at + stride] = (ends + middle) / 2;
        values[at + 2 * stride] = (ends - middle) / 2;
    }

    /** One of the original weights, to within rounding. */
    float weight(int filter, int channel, int row, int column) {
        int at = region.base() + shape.indexOf(channel, filter);
        return row == 1 ? tap(at, 1, column) - tap(at, 2, column) : tap(at, row == 0 ? 0 : 3, column);
    }

    private float tap(int at, int pointRow, int column) {
        float[] packed = region.ownFloats();
        int size = shape.size();
        int first = at + 4 * pointRow * size;
        return column == 1
                ? packed[first + size] - packed[first + 2 * size]
                : packed[column == 0 ? first : first + 3 * size];
    }
}
