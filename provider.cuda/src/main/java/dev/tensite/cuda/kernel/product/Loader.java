package dev.tensite.cuda.kernel.product;

import static dev.tensite.cuda.kernel.product.Tile.QUAD;

import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.call.WindowAxis;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Memory;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Brings one side of a product from global memory, through registers, to shared memory as {@code [depth][line]}. Fetching
 * and stashing are apart so that a step of multiplication fits between them. Whatever lies beyond the matrix becomes zero.
 */
final class Loader {
    /** Keeps vectors aligned, and puts depths that are four apart 16 banks apart. */
    private static final int PADDING = 4;

    private final Code code;
    private final Reading reading;
    private final int lines;
    private final int quadsPerThread;
    /** The thread's first element within the tile. */
    private final Val line;

    private final Val depth;
    private final Val hasLine;
    private final Operand start;
    private final List<Val> origins = new ArrayList<>();
    /** For each element of a quad, the held value that stands for zero. */
    private final List<Val> zeros = new ArrayList<>();

    /** Where a block's tile lies on one side. */
    record Place(List<Val> batch, Val firstLine, Val allLines) {}

    Loader(Code code, String name, Reading reading, int lines, int tileDepth, Place place) {
        this.code = code;
        this.reading = reading;
        this.lines = lines;
        quadsPerThread = lines * tileDepth / (QUAD * Routine.THREADS);
        Val thread = code.thread();
        switch (reading.order()) {
            case DEPTH_VECTORS, DEPTH_SCALARS -> {
                // Two threads read one sector of a line. A warp then stores 16 lines at 2 depths, in 32 banks.
                line = thread.over(2).modulo(lines);
                depth = thread.over(2 * lines).mulAdd(2, thread.modulo(2)).mul(QUAD);
            }
            case LINE_VECTORS -> {
                line = thread.modulo(lines / QUAD).mul(QUAD);
                depth = thread.over(lines / QUAD);
            }
            default -> {
                line = thread.modulo(lines);
                depth = thread.over(lines).mul(QUAD);
            }
        }
        Val ownLine = place.firstLine().add(line);
        hasLine = ownLine.below(place.allLines());
        Operand matrix = Operand.of(code, name, reading.type()).at(place.batch());
        if (reading.order() == Reading.Order.PATCHES) {
            start = matrix;
            for (Val position : new Space(code, "pixels", reading.spatialRank()).coordinates(ownLine)) {
                origins.add(new WindowAxis(code, origins.size()).origin(position));
            }
        } else {
            start = matrix.along(Factor.LINES, ownLine);
        }
        loadZeros(Operand.of(code, name + "_zero", reading.type()), place.batch(), ownLine);
    }

    private void loadZeros(Operand zeroPoints, List<Val> batch, Val ownLine) {
        for (int i = 0; i < QUAD; i++) {
            if (!reading.centred()) {
                zeros.add(code.number(Elements.held(reading.type()), 0));
            } else if (i == 0 || reading.order() == Reading.Order.LINE_VECTORS) {
                zeros.add(zeroPoints
                        .at(batch)
                        .along(Factor.LINES, ownLine.add(i))
                        .memory()
                        .loadIf(hasLine));
            } else {
                zeros.add(zeros.getFirst());
            }
        }
    }

    /** The distance between two depths in shared memory. */
    static int pitch(int lines) {
        return lines + PADDING;
    }

    /** Starts to load the thread's quads of the step that begins at a depth. */
    List<List<Val>> fetch(Val step) {
        Val first = step.add(depth);
        return IntStream.range(0, quadsPerThread)
                .mapToObj(quad -> fetchQuad(first.add(quad * depthBetweenQuads())))
                .toList();
    }

    private int depthBetweenQuads() {
        return QUAD * Routine.THREADS / lines;
    }

    private List<Val> fetchQuad(Val at) {
        Val allDepth = code.integer("depth");
        return switch (reading.order()) {
            case DEPTH_VECTORS, LINE_VECTORS ->
                start.along(Factor.DEPTH, at).memory().loadIf(hasLine.and(at.below(allDepth)), zeros);
            case DEPTH_SCALARS, LINE_SCALARS -> fetchScalars(start, Factor.DEPTH, at, allDepth, hasLine);
            case PATCHES -> fetchPatch(at);
        };
    }

    /** Decodes the depth once for four channels. A depth beyond the last gives a channel beyond the last. */
    private List<Val> fetchPatch(Val at) {
        List<Val> tap = new Space(code, "taps", 1 + origins.size()).coordinates(at.over(QUAD));
        Operand pixel = start;
        Val inside = hasLine;
        for (int axis = 0; axis < origins.size(); axis++) {
            WindowAxis window = new WindowAxis(code, axis);
            Val position = window.position(origins.get(axis), tap.get(1 + axis));
            pixel = pixel.along(3 + axis, position);
            inside = inside.and(window.contains(position));
        }
        return fetchScalars(pixel, 2, tap.getFirst().mul(QUAD), code.integer("channels"), inside);
    }

    private List<Val> fetchScalars(Operand from, int axis, Val first, Val extent, Val wanted) {
        List<Val> quad = new ArrayList<>();
        for (int i = 0; i < QUAD; i++) {
            Val position = first.add(i);
            quad.addAll(from.along(axis, position)
                    .memory()
                    .loadIf(wanted.and(position.below(extent)), zeros.subList(i, i + 1)));
        }
        return quad;
    }

    /** Where the thread's first element goes, given where the side's tile starts. */
    Memory slot(Memory tile) {
        return tile.at(depth.mulAdd(pitch(lines), line));
    }

    void stash(List<List<Val>> quads, Memory slot) {
        for (int index = 0; index < quads.size(); index++) {
            List<Val> held = quads.get(index);
            List<Val> quad = IntStream.range(0, QUAD)
                    .mapToObj(i -> factor(held.get(i), zeros.get(i)))
                    .toList();
            Memory first = slot.at(index * depthBetweenQuads() * pitch(lines));
            if (reading.order() == Reading.Order.LINE_VECTORS) {
                first.store(quad);
            } else {
                for (int i = 0; i < QUAD; i++) {
                    first.at(i * pitch(lines)).store(quad.get(i));
                }
            }
        }
    }

    private Val factor(Val held, Val zero) {
        return reading.centred() ? held.sub(zero).as(Type.S32) : Elements.widen(reading.type(), held);
    }
}
