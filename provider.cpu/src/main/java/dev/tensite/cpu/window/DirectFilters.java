package dev.tensite.cpu.window;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import java.util.List;
import java.util.Objects;

/**
 * The weights of a {@link Direct} convolution: for each group, one panel of filters after another. A panel has a row for
 * each term, in the order in which a {@link Ring} has them.
 *
 * @param filters filters of a group
 * @param depth rows of a panel
 */
record DirectFilters(Region region, int lanes, int filters, int depth) {
    /** Packs weights that are a constant. */
    static DirectFilters of(Assembly assembly, Placed weights, int groups, Ring ring) {
        int lanes = assembly.geometry().lanes();
        int filters = weights.extent(0) / groups;
        int terms = ring.runs() * ring.run;
        int depth = terms * (weights.rank() > 3 ? weights.extent(2) : 1);
        Layout layout = weights.layout();
        Object format = List.of(ring.getClass(), groups);
        Constants.Packer<DirectFilters> packer = (elements, room) -> {
            Region region = room.allocate(groups * assembly.geometry().pad(filters) * depth);
            DirectFilters packed = new DirectFilters(region, lanes, filters, depth);
            for (int row = 0; row < depth; row++) {
                int channel = ring.channel(row % terms);
                if (channel < ring.channels) {
                    int line = row / terms * layout.stride(2);
                    int tap = ring.tap(row % terms) * layout.stride(-1);
                    packed.fill(row, elements, layout.offset() + channel * layout.stride(1) + line + tap, layout);
                }
            }
            return packed;
        };
        return Objects.requireNonNull(assembly.constants().packed(weights, format, DirectFilters.class, packer));
    }

    private void fill(int row, float[] weights, int from, Layout layout) {
        for (int group = 0; group < layout.extent(0) / filters; group++) {
            for (int column = 0; column < filters; column += vectors(column) * lanes) {
                int width = vectors(column) * lanes;
                int to = region.base() + start(group, column) + row * width;
                for (int i = 0; i < (filters < lanes ? filters : width); i++) {
                    int filter = group * filters + place(column + i - i % lanes) + i % lanes;
                    region.ownFloats()[to + i] = weights[from + filter * layout.stride(0)];
                }
            }
        }
    }

    /** The first filter of the vector at a column. The last vector moves back to be whole, if there is room. */
    int place(int column) {
        return Math.min(column, Math.max(filters - lanes, 0));
    }

    /** The width of the panel that starts at a filter: two, but three rather than leave one, whose tile is slow. */
    int vectors(int column) {
        int left = Math.ceilDiv(filters - column, lanes);
        return left > 3 ? 2 : left;
    }

    /** Where in the region a panel starts. */
    int start(int group, int column) {
        return (group * Math.ceilDiv(filters, lanes) * lanes + column) * depth;
    }
}
