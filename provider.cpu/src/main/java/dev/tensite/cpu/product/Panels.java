package dev.tensite.cpu.product;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.program.Constant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The right operands of a batch of products, which tiles read as packed panels. */
public final class Panels {
    static final int LARGEST_CENTRED_BYTE = 255;

    /** This many products of centred bytes add up exactly in a float. */
    private static final int EXACT_TERMS = 256;

    /** A product with no more rows than this is one band, whose tasks pack their own panels straight into the cache. */
    private static final int ONE_BAND = 192;

    private final Region region;
    private final PanelShape shape;
    private final Layout batches;
    private final long largestColumn;
    private final @Nullable Packer packer;

    /** For matrices that lie packed, one after the other. */
    public Panels(Region region, PanelShape shape, int count) {
        this(region, shape, spaced(new int[] {count}, shape.size()), Long.MAX_VALUE, null);
    }

    /**
     * For any matrices.
     *
     * @param batches where in the region the matrix of each batch starts
     * @param largestColumn no column has a larger sum of absolute values; known only for integers
     * @param packer set if the matrices are not packed yet
     */
    private Panels(Region region, PanelShape shape, Layout batches, long largestColumn, @Nullable Packer packer) {
        this.region = region;
        this.shape = shape;
        this.batches = batches;
        this.largestColumn = largestColumn;
        this.packer = packer;
    }

    /**
     * Packs {@code [batches..., depth, columns]}: once if it is a constant, else in each call.
     *
     * @param rows how many rows, over all batches, the matrices multiply
     */
    public static Panels of(Assembly assembly, Placed matrices, int rows) {
        return of(
                assembly,
                matrices,
                rows,
                new PanelShape(assembly.geometry(), matrices.extent(-2), matrices.extent(-1)));
    }

    /** The same in chunks whose sums are exact. */
    static Panels ofCentredBytes(Assembly assembly, Placed matrices, int rows) {
        return of(assembly, matrices, rows, exactShape(assembly, matrices));
    }

    private static PanelShape exactShape(Assembly assembly, Placed matrices) {
        Split chunks = Split.atMost(
                matrices.extent(-2), EXACT_TERMS, assembly.geometry().streams());
        return new PanelShape(assembly.geometry(), chunks, matrices.extent(-1));
    }

    private static Panels of(Assembly assembly, Placed matrices, int rows, PanelShape shape) {
        Layout layout = matrices.layout();
        Layout sources = layout.leading(layout.rank() - 2);
        int size = totalSize(shape, sources.size());
        Region packed = assembly.constants().packed(matrices, shape, Region.class, (elements, weights) -> {
            Region room = weights.allocate(size);
            Packer packer = new Packer(shape, layout, 1, null);
            for (int batch = 0; batch < sources.size(); batch++) {
                int base = room.base() + batch * shape.size();
                packer.pack(new Arguments(), elements, sources.offsetOf(batch), room.ownFloats(), base);
            }
            return room;
        });
        long largest = (long) LARGEST_CENTRED_BYTE * shape.depth();
        if (packed == null && rows / sources.size() <= ONE_BAND) {
            return new Panels(
                    matrices.region(), shape, sources, largest, new Packer(shape, layout, 1, assembly.kernels()));
        }
        if (packed == null) {
            packed = Region.temporary(false, size);
            assembly.add("pack", new PackPanels(assembly, matrices, shape, packed), matrices.region(), packed);
        }
        return new Panels(packed, shape, spaced(sources.shape(), shape.size()), largest, null);
    }

    /** The size of several packed matrices. */
    public static int totalSize(PanelShape shape, int count) {
        return (int) TensorType.of(ElementType.FLOAT32, count, shape.size()).size();
    }

    /** Row-major positions that are {@code step} apart. */
    private static Layout spaced(int[] extents, int step) {
        int[] shape = Arrays.copyOf(extents, extents.length + 1);
        shape[extents.length] = step;
        return Layout.rowMajor(shape).leading(extents.length);
    }

    /** Packs a constant matrix of bytes less a constant zero point for each column, or returns null for anything else. */
    static @Nullable Panels centred(Assembly assembly, Placed matrix, Placed zero) {
        Constant points = zero.region().constant();
        Layout layout = matrix.layout();
        Layout zeros = zero.layout().broadcast(layout.shape());
        if (points == null || matrix.rank() != 2 || zeros.stride(0) != 0) {
            return null;
        }
        Tensor values = assembly.constants().tensor(points);
        PanelShape shape = exactShape(assembly, matrix);
        return assembly.constants().packed(matrix, List.of(values, zeros), Panels.class, (elements, weights) -> {
            Region room = weights.allocate(shape.size());
            float[] offsets = values.cast(ElementType.FLOAT32).toFloatArray();
            long[] sums = new long[shape.columns()];
            PanelShape.Elements centred = (row, column) -> {
                float element = elements[layout.offset() + row * layout.stride(0) + column * layout.stride(1)]
                        - offsets[zeros.offset() + column * zeros.stride(1)];
                sums[column] += (int) Math.abs(element);
                return element;
            };
            shape.pack(centred, room.ownFloats(), room.base());
            long largest = Arrays.stream(sums).max().orElse(0);
            return new Panels(room, shape, Layout.rowMajor(), largest, null);
        });
    }

    Panels broadcast(int[] batchShape) {
        return new Panels(region, shape, batches.broadcast(batchShape).merged(), largestColumn, packer);
    }

    public Region region() {
        return region;
    }

    public PanelShape shape() {
        return shape;
    }

    int count() {
        return batches.size();
    }

    long largestColumn() {
        return largestColumn;
    }

    boolean isPackedInCall() {
        return packer != null || region.isInArena();
    }

    boolean isPackedByTasks() {
        return packer != null;
    }

    /** Points {@code y} and {@code gap} of the scratch's arguments at one chunk of the panels from a column on. */
    void load(Frame frame, Scratch scratch, int batch, int chunk, int column, int columns) {
        Arguments a = scratch.arguments;
        if (packer == null) {
            region.point(a.y, frame, batches.offsetOf(batch) + shape.start(chunk, column), 0);
            a.gap = shape.gap();
            return;
        }
        Geometry geometry = shape.geometry();
        a.gap = Geometry.spread(
                geometry.pad(columns) * geometry.padTerms(shape.chunks().size(chunk)) / geometry.streams());
        a.y.set(scratch.floats(Scratch.Use.RIGHT, geometry.streams() * a.gap), 0, 0);
        region.point(scratch.loading.y, frame, batches.offsetOf(batch), 0);
        scratch.loading.z.set(a.y.floats, 0, a.gap);
        packer.pack(scratch.loading, chunk, column, columns);
    }
}
