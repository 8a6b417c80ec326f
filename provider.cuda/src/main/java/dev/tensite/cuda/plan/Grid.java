package dev.tensite.cuda.plan;

/** The number of blocks along each axis, all at least 1 and within the limits of every CUDA device. */
public record Grid(int x, int y, int z) {
    /** The most blocks along y and z. */
    public static final int MAX_YZ = 65_535;

    public Grid {
        if (x < 1 || y < 1 || z < 1 || y > MAX_YZ || z > MAX_YZ) {
            throw new IllegalArgumentException("no device takes a grid of " + x + " x " + y + " x " + z + " blocks");
        }
    }

    public static Grid of(long blocks) {
        return new Grid(Math.toIntExact(blocks), 1, 1);
    }
}
