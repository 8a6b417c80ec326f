package dev.tensite.cpu.kernel;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kernels of one site. Each is made when first asked for, and from then on warms up in the background. */
public final class Kernels implements AutoCloseable {
    private static final List<MapOp> FOLDS = List.of(MapOp.ADD, MapOp.MUL, MapOp.MIN, MapOp.MAX);

    /** Each takes the compiler a seventh of a second. */
    private static final int SPECIAL_TILES = 64;

    private final String description;
    private final Geometry geometry;
    private final Function<KernelSpec, Kernel> first;
    private final @Nullable Warmer warmer;
    private final ConcurrentMap<KernelSpec, KernelSlot> slots = new ConcurrentHashMap<>();

    private final AtomicInteger specialTiles = new AtomicInteger();

    private Kernels(
            String description, Geometry geometry, Function<KernelSpec, Kernel> first, @Nullable Warmer warmer) {
        this.description = description;
        this.geometry = geometry;
        this.first = first;
        this.warmer = warmer;
    }

    /** Plain loops for good. */
    public static Kernels plain() {
        Geometry geometry = new Geometry(4, 4);
        return new Kernels("plain loops", geometry, spec -> PlainKernels.create(spec, geometry), null);
    }

    /** Plain loops at first, each replaced by its vector kernel once that is compiled. */
    public static Kernels warming(VectorSource vectors) {
        Geometry geometry = Geometry.of(vectors.lanes());
        Kernels kernels = new Kernels(
                describe(vectors), geometry, spec -> PlainKernels.create(spec, geometry), new Warmer(vectors));
        // Nearly every model spends most of its time in this one, so it warms while the first model loads.
        kernels.tallest();
        return kernels;
    }

    /** Vector kernels from the first call, however slow: for holding them to the reference. */
    public static Kernels cold(VectorSource vectors) {
        Geometry geometry = Geometry.of(vectors.lanes());
        return new Kernels(
                describe(vectors),
                geometry,
                spec -> isVectorised(spec) ? vectors.create(spec) : PlainKernels.create(spec, geometry),
                null);
    }

    private static boolean isVectorised(KernelSpec spec) {
        return !(spec instanceof KernelSpec.Mapping mapping) || mapping.op().isVectorised();
    }

    private static String describe(VectorSource vectors) {
        return vectors.lanes() * Float.SIZE + "-bit vectors";
    }

    public String description() {
        return description;
    }

    public Geometry geometry() {
        return geometry;
    }

    public Kernel map(MapOp op) {
        return get(new KernelSpec.Mapping(op, false));
    }

    public Kernel get(KernelSpec spec) {
        return slotOf(spec);
    }

    private KernelSlot slotOf(KernelSpec spec) {
        KernelSlot slot = slots.get(spec);
        if (slot != null) {
            return slot;
        }
        boolean isShort = warmer != null
                && spec instanceof KernelSpec.Tile tile
                && tile.vectors() == geometry.tileVectors()
                && tile.rows() < Geometry.TILE_ROWS;
        Kernel cold = isShort ? new ShortTile(tallest(), first.apply(spec)) : first.apply(spec);
        return slots.computeIfAbsent(spec, _ -> create(spec, cold));
    }

    private KernelSlot tallest() {
        return slotOf(new KernelSpec.Tile(Geometry.TILE_ROWS, geometry.tileVectors()));
    }

    /**
     * A tile for one stride of its left operand, or one that clamps in registers, unless there are many such already. It
     * stands on the general one until it has been used and warmed.
     */
    public Kernel tile(int rows, int vectors, int stride, boolean clamping) {
        Kernel general = get(new KernelSpec.Tile(rows, vectors));
        KernelSpec.Tile tile = new KernelSpec.Tile(
                rows, vectors, stride > 0 && stride <= KernelSpec.Tile.LONGEST_STRIDE ? stride : 0, clamping);
        if (!tile.isSpecial()) {
            return general;
        }
        KernelSlot special = slots.computeIfAbsent(tile, spec -> {
            boolean room = specialTiles.getAndUpdate(count -> Math.min(count + 1, SPECIAL_TILES)) < SPECIAL_TILES;
            return room ? onDemand(spec, general) : null;
        });
        return special != null ? special : general;
    }

    private KernelSlot onDemand(KernelSpec spec, Kernel general) {
        return warmer == null ? create(spec, first.apply(spec)) : KernelSlot.offering(spec, general, warmer);
    }

    private KernelSlot create(KernelSpec spec, Kernel cold) {
        if (warmer == null || !isVectorised(spec)) {
            return new KernelSlot(spec, cold);
        }
        KernelSlot slot = KernelSlot.timing(spec, cold);
        warmer.add(slot);
        return slot;
    }

    /** Every kernel that has a vector version, but for the tiles of one stride. */
    public List<KernelSpec> vectorised() {
        List<KernelSpec> specs = new ArrayList<>();
        for (int vectors = Math.max(3, geometry.tileVectors()); vectors > 0; vectors--) {
            for (int rows = geometry.tileRows(vectors); rows > 0; rows--) {
                specs.add(new KernelSpec.Tile(rows, vectors));
            }
        }
        for (int vectors = 1; vectors <= KernelSpec.Strip.MOST_VECTORS; vectors++) {
            specs.add(new KernelSpec.Strip(vectors));
        }
        // Of the direct tiles, the longest of each width.
        specs.add(new KernelSpec.Direct(7, 1, 1, 7));
        specs.add(new KernelSpec.Direct(6, 2, 2, 7));
        specs.add(new KernelSpec.Direct(3, 3, 2, 7));
        specs.addAll(KernelSpec.Filter.ALL);
        specs.add(new KernelSpec.Quantise());
        specs.add(new KernelSpec.Fill());
        specs.add(new KernelSpec.Blend());
        specs.add(new KernelSpec.Transpose());
        specs.add(new KernelSpec.Spread());
        specs.add(new KernelSpec.Collect());
        specs.add(new KernelSpec.Peak());
        specs.add(new KernelSpec.RowSoftmax());
        specs.add(new KernelSpec.RowScale());
        specs.add(new KernelSpec.RowNorm());
        Stream.of(MapOp.values())
                .filter(MapOp::isVectorised)
                .forEach(op -> specs.add(new KernelSpec.Mapping(op, false)));
        Stream.of(MapOp.values())
                .filter(MapOp::hasScalarForm)
                .forEach(op -> specs.add(new KernelSpec.Mapping(op, true)));
        FOLDS.forEach(op -> specs.add(new KernelSpec.RowFold(op)));
        for (MapOp op : List.of(MapOp.MULTIPLY_ADD, MapOp.ADD, MapOp.MAX)) {
            specs.add(KernelSpec.Taps.tall(op, 1));
            specs.add(KernelSpec.Taps.tall(op, 3));
            specs.add(new KernelSpec.Taps(op, 1, KernelSpec.Taps.MOST_VECTORS));
        }
        return specs;
    }

    /**
     * Waits for the kernels that have been asked for, and tells whether they are warm. Warming all others too would keep
     * the compilers from everything else for many seconds.
     */
    public boolean awaitWarm(Duration timeout) throws InterruptedException {
        if (warmer == null) {
            return true;
        }
        slots.values().stream().filter(slot -> isVectorised(slot.spec())).forEach(warmer::add);
        return warmer.await(timeout);
    }

    @Override
    public void close() {
        if (warmer != null) {
            warmer.close();
        }
    }
}
