package dev.tensite.cpu.memory;

import dev.tensite.ElementType;

/** A value and where its elements lie. */
public record Placed(Region region, ElementType type, Layout layout) {
    /** Other elements of the same region. */
    public Placed with(Layout other) {
        return new Placed(region, type, other);
    }

    public Placed select(int... axes) {
        return with(layout.select(axes));
    }

    public Placed broadcast(int[] shape) {
        return with(layout.broadcast(shape));
    }

    public int[] shape() {
        return layout.shape();
    }

    public int rank() {
        return layout.rank();
    }

    public int extent(int axis) {
        return layout.extent(axis);
    }

    public int size() {
        return layout.size();
    }

    /** The position of the first element in the region's array. Known only when the plan is complete. */
    public int start() {
        return region.base() + layout.offset();
    }
}
