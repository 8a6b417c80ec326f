package dev.tensite.cpu.window;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.product.PanelShape;
import dev.tensite.cpu.product.Panels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The 3 by 3 filters of a {@link Winograd} convolution, spread to 4 by 4 points: a packed matrix for each point and group.
 *
 * @param shape a row for each channel of a group, and a column for each of its filters
 */
record WinogradFilters(Region region, PanelShape shape, int groups, boolean finite) {
    static final int POINTS = 16;

    /** Returns null unless the weights are a constant whose sums are all finite. */
    static @Nullable WinogradFilters of(Assembly assembly, Placed weights, int groups) {
        PanelShape shape = new PanelShape(assembly.geometry(), weights.extent(1), weights.extent(0) / groups);
        Object format = List.of(WinogradFilters.class, groups);
        WinogradFilters packed = assembly.constants()
                .packed(weights, format, WinogradFilters.class, (elements, room) -> {
                    Region region = room.allocate(Panels.totalSize(shape, POINTS * groups));
                    WinogradFilters made = new WinogradFilters(region, shape, groups, true);
                    return made.fill(elements, weights.layout())
                            ? made
                            : new WinogradFilters(region, shape, groups, false);
                });
        return packed != null && packed.finite ? packed : null;
    }

    /** Where the matrix of a point and a group starts in the region. */
    int start(int point, int group) {
        return (point * groups + group) * shape.size();
    }

    /** Spreads all filters, and returns whether the results are finite. */
    private boolean fill(float[] weights, Layout layout) {
        float[] packed = region.ownFloats();
        int step = start(1, 0);
        double[] points = new double[POINTS];
        boolean allFinite = true;
        for (int channel = 0; channel < shape.depth(); channel++) {
            for (int filter = 0; filter < layout.extent(0); filter++) {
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
                int to = indexOf(filter, channel);
                for (int point = 0; point < POINTS; point++) {
                    packed[to + point * step] = (float) points[point];
                    allFinite &= Float.isFinite((float) points[point]);
                }
            }
        }
        return allFinite;
    }

    /** The position in the array of the first point, for a channel of the filter's group. */
    private int indexOf(int filter, int channel) {
        return region.base() + start(0, filter / shape.columns()) + shape.indexOf(channel, filter % shape.columns());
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
        int at = indexOf(filter, channel);
        return row == 1 ? tap(at, 1, column) - tap(at, 2, column) : tap(at, row == 0 ? 0 : 3, column);
    }

    private float tap(int at, int pointRow, int column) {
        float[] packed = region.ownFloats();
        int step = start(1, 0);
        int first = at + 4 * pointRow * step;
        return column == 1
                ? packed[first + step] - packed[first + 2 * step]
                : packed[column == 0 ? first : first + 3 * step];
    }
}
