package dev.tensite.cpu.kernel;

/**
 * Stands in for a {@link KernelSpec.Tile} of fewer rows while that is cold. It uses the tallest tile, which warms first,
 * and gives it each row that is left over as all of its rows. At a sixth of its speed that still beats plain loops.
 */
final class ShortTile implements Kernel {
    private final KernelSlot tall;
    private final Kernel plain;

    ShortTile(KernelSlot tall, Kernel plain) {
        this.tall = tall;
        this.plain = plain;
    }

    @Override
    public void run(Arguments a) {
        if (!tall.isWarm()) {
            plain.run(a);
            return;
        }
        int rows = a.rows;
        int xStride = a.x.stride;
        int zStride = a.z.stride;
        int outStride = a.out.stride;
        int whole = rows - rows % Geometry.TILE_ROWS;
        a.rows = whole;
        tall.run(a);

        a.rows = Geometry.TILE_ROWS;
        setStrides(a, 0, 0, 0);
        move(a, whole * xStride, whole * zStride, whole * outStride);
        for (int row = whole; row < rows; row++) {
            tall.run(a);
            move(a, xStride, zStride, outStride);
        }
        move(a, -rows * xStride, -rows * zStride, -rows * outStride);
        setStrides(a, xStride, zStride, outStride);
        a.rows = rows;
    }

    private static void setStrides(Arguments a, int x, int z, int out) {
        a.x.stride = x;
        a.z.stride = z;
        a.out.stride = out;
    }

    private static void move(Arguments a, int x, int z, int out) {
        a.x.offset += x;
        a.z.offset += z;
        a.out.offset += out;
    }
}
