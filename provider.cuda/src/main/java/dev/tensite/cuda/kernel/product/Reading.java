package dev.tensite.cuda.kernel.product;

import dev.tensite.ElementType;

/**
 * What a product's text depends on of one {@link Factor}.
 *
 * @param centred whether zero points are subtracted
 * @param spatialRank the axes of a window
 */
record Reading(Order order, ElementType type, boolean centred, int spatialRank) {
    /** Which axis neighbouring threads follow, and whether a thread's four elements are one load. */
    enum Order {
        DEPTH_VECTORS,
        DEPTH_SCALARS,
        LINE_VECTORS,
        LINE_SCALARS,
        /** Four channels at one tap of a window. */
        PATCHES
    }

    boolean hasVectors() {
        return order == Order.DEPTH_VECTORS || order == Order.LINE_VECTORS;
    }

    /** The type of the sums. */
    ElementType sums() {
        return centred ? ElementType.INT32 : type;
    }
}
