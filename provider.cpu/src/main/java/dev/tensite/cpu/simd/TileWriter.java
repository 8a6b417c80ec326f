package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.broadcast;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Writes a {@link KernelSpec.Tile} of any shape. */
final class TileWriter {
    private static final int STREAMS = Geometry.of(LANES).streams();

    private final Routine code;
    private final KernelSpec.Tile tile;
    private final int height;
    private final int vectors;
    private final int width;

    /** How many rows' factors fit the registers that the sums and a row of the panel leave. */
    private final int factorsAtOnce;

    /** Whether the tile leaves so few registers, or has so many, that the compiler needs a barrier every few rows. */
    private final boolean fenced;

    private final Rows x;
    private final Rows y;
    private final Rows z;
    private final Rows start;
    private final Rows out;
    private final Index depth;
    private final Index extent;
    private final Index gap;
    private final Index columns;
    private final Lanes.Variable[][] sums;
    private int barriers;

    static Kernel kernel(KernelSpec.Tile tile) {
        String name = "Tile" + tile.rows() + "x" + tile.vectors() + (tile.stride() == 0 ? "" : "by" + tile.stride())
                + (tile.clamping() ? "clamping" : "");
        return Routine.define(name, code -> new TileWriter(code, tile).write());
    }

    private TileWriter(Routine code, KernelSpec.Tile tile) {
        this.code = code;
        this.tile = tile;
        height = tile.rows();
        vectors = tile.vectors();
        width = vectors * LANES;
        int registers = Geometry.of(LANES).registers();
        factorsAtOnce = Math.clamp(registers - (height + 1) * vectors, 1, Math.max(1, height - 1));
        fenced = (height + 1) * vectors > 14;
        Rows left = code.rows("x");
        x = tile.stride() == 0 ? left : new Rows(left.array(), left.offset(), Index.of(tile.stride()));
        y = code.rows("y");
        z = code.rows("z");
        start = code.rows("start");
        out = code.rows("out");
        depth = code.argument("depth");
        extent = code.let(code.argument("extent").within(KernelSpec.Tile.MOST_TERMS));
        gap = code.argument("gap");
        columns = code.argument("columns");
        sums = new Lanes.Variable[height][vectors];
    }

    private void write() {
        Index[] streams = new Index[STREAMS];
        Arrays.setAll(streams, stream -> startAt(y.offset().plus(gap.times(stream))));
        code.loop(Index.of(0), code.argument("rows"), height, top -> passPanels(streams, top));
        if (!tile.isSpecial()) {
            code.ifSet("clamps", () -> code.loop(Index.of(0), code.argument("rows"), 1, this::clampRow));
        }
    }

    /**
     * Once the compiler knows that no sum with a start overflows, it keeps the address in a register, and one index serves
     * all rows and one all streams.
     */
    private Index startAt(Index position) {
        return code.let(position.within(KernelSpec.Tile.LONGEST_ARRAY));
    }

    private void clampRow(Index row) {
        Index first = code.let(out.offset().plus(row.times(out.stride())));
        code.loop(Index.of(0), columns, LANES, column -> {
            Lanes.Variable result = code.hold(load(out, first.plus(column)));
            code.clamp(List.of(result));
            code.store(out, first.plus(column), result);
        });
    }

    /** A tile's bounds checks cost as much as twenty terms. With the panels in a loop, most are made once for all. */
    private void passPanels(Index[] streams, Index top) {
        Index[] rows = new Index[height];
        Arrays.setAll(
                rows,
                row -> row > 0 && tile.stride() > 0
                        ? rows[0].plus(row * tile.stride())
                        : startAt(x.offset().plus(top.plus(row).times(x.stride()))));
        Index.Variable panel = code.let(Index.of(0));
        code.loop(Index.of(0), columns, width, column -> {
            begin(column);
            Index first = code.let(panel.masked(KernelSpec.Tile.LONGEST_STREAM - 1));
            code.loopAtLeastOnce(Index.of(0), extent, STREAMS, k -> {
                for (int term = 0; term < STREAMS; term++) {
                    addTerm(rows, k, term, streams[term].plus(first).plus(k.times(width / STREAMS)));
                }
            });
            code.ifSet("adds", () -> eachSum(z, top, column, (sum, at) -> code.set(sum, sum.plus(load(z, at)))));
            if (tile.clamping()) {
                code.clamp(Stream.of(sums).flatMap(Stream::of).toList());
            }
            eachSum(out, top, column, (sum, at) -> code.store(out, at, sum));
            code.set(panel, panel.plus(depth.times(width / STREAMS)));
        });
    }

    private void begin(Index column) {
        for (int vector = 0; vector < vectors; vector++) {
            Lanes first = code.hold(load(start, start.offset().plus(column).plus(vector * LANES)));
            for (Lanes.Variable[] row : sums) {
                row[vector] = code.hold(first);
            }
        }
    }

    private void addTerm(Index[] rows, Index k, int term, Index panelRow) {
        code.orderLoads();
        Lanes[] weights = new Lanes[vectors];
        Arrays.setAll(weights, vector -> code.hold(load(y, panelRow.plus(vector * LANES))));
        code.orderLoads();
        List<Lanes> factors = new ArrayList<>();
        for (int row = 0; row < height; row++) {
            if (fenced && row > 0 && row % factorsAtOnce == 0) {
                barrier(k, List.of());
            }
            Lanes factor = code.hold(broadcast(x, rows[row].plus(k).plus(term)));
            factors.add(factor);
            for (int vector = 0; vector < vectors; vector++) {
                code.set(sums[row][vector], weights[vector].fma(factor, sums[row][vector]));
            }
        }
        if (vectors == 1) {
            barrier(k, factors);
        } else if (fenced && term < STREAMS - 1) {
            barrier(k, List.of());
        } else if (term == 0) {
            // The compiler removes this one, but only after it has read the loop. Without any branch in a loop, it
            // inlines
            // late, which takes twice the memory and leaves the addresses on the stack.
            code.finishArithmetic(k, -2, List.of());
        }
    }

    /** The count of terms is never odd. */
    private void barrier(Index k, List<Lanes> used) {
        code.finishArithmetic(k, 2 * barriers++ + 1, used);
    }

    /** Visits each sum with its position in a block. */
    private void eachSum(Rows block, Index top, Index column, BiConsumer<Lanes.Variable, Index> visit) {
        for (int row = 0; row < height; row++) {
            Index at = code.let(
                    block.offset().plus(block.stride().times(top.plus(row))).plus(column));
            for (int vector = 0; vector < vectors; vector++) {
                visit.accept(sums[row][vector], at.plus(vector * LANES));
            }
        }
    }
}
