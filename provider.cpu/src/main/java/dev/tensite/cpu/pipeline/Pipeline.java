package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import java.util.List;

/**
 * Computes any rectangle of an elementwise result, a block at a time.
 *
 * <p>Each operand, intermediate result and the tile of a producing command has a slot. A slot's block points straight at
 * memory where that has the right form, and otherwise at the slot's register in the thread's scratch.
 */
public final class Pipeline {
    /** Elements in a register. A few of them fit the first-level cache together. */
    private static final int BLOCK = 2048;

    /** Not a multiple of a page, so that loads from one register are not mistaken for stores to another. */
    private static final int REGISTER = BLOCK + 80;

    private static final int WIDEST_STRIP = 1024;

    /** Strided operands touch a cache line for each column, which the following rows then reuse. */
    private static final int TRANSPOSING_STRIP = 64;

    /** Narrow dense rows are joined to about this width, since kernels pay for every row that they start. */
    private static final int JOINED_WIDTH = 256;

    /** A kernel with the slots of its result and operands. Unused operands repeat the first; scalars replace y and z. */
    record Step(Kernel kernel, int out, int x, int y, int z, List<Placed> scalars) {}

    private final Geometry geometry;
    private final Matrix[] operands;
    private final Matrix result;
    private final Step[] steps;
    private final int[] registers;
    private final boolean[] wide;
    private final int floatRegisters;
    private final int longRegisters;
    private final int columns;
    private final int strip;

    /** The width of joined rows, or 0 if some operand does not allow joining. */
    private final int joined;

    /**
     * Slots are the operands, then the tile, then the results of the steps, of which the last is the pipeline's.
     *
     * @param registers the register of each slot, counted separately for floats and for longs
     */
    Pipeline(
            Geometry geometry,
            Matrix[] operands,
            Matrix result,
            Step[] steps,
            int[] registers,
            boolean[] wide,
            int columns) {
        this.geometry = geometry;
        this.operands = operands;
        this.result = result;
        this.steps = steps;
        this.registers = registers;
        this.wide = wide;
        this.columns = columns;
        floatRegisters = countRegisters(false);
        longRegisters = countRegisters(true);
        boolean transposes = result.isTransposed();
        boolean joinable = result.isDense(columns);
        boolean repeats = false;
        for (Matrix operand : operands) {
            transposes |= operand.isTransposed();
            joinable &= operand.isRepeated() || operand.isDense(columns);
            repeats |= operand.isRepeated();
        }
        strip = transposes ? TRANSPOSING_STRIP : WIDEST_STRIP;
        if (joinable && !repeats) {
            joined = BLOCK;
        } else {
            joined = joinable && columns < JOINED_WIDTH ? joinedWidth(columns, geometry.lanes()) : 0;
        }
    }

    private int countRegisters(boolean longs) {
        int count = 0;
        for (int slot = 0; slot < registers.length; slot++) {
            count = wide[slot] == longs ? Math.max(count, registers[slot] + 1) : count;
        }
        return count;
    }

    /** A multiple of both the row and the vector, if one fits a register. */
    private static int joinedWidth(int columns, int lanes) {
        int common = columns * Math.max(1, lanes / Integer.lowestOneBit(columns));
        return common > BLOCK ? 0 : common * Math.max(1, JOINED_WIDTH / common);
    }

    /** Computes a rectangle. If the pipeline is an epilogue, {@link Scratch#tile} holds the producer's part of it. */
    public void run(Frame frame, Scratch scratch, int row, int rows, int column, int width, boolean hasTile) {
        Block[] blocks = scratch.blocks(registers.length);
        if (joined > 0 && width == columns && (!hasTile || scratch.tile.stride == columns)) {
            runJoined(frame, scratch, blocks, row * columns, rows * columns, hasTile);
            return;
        }
        for (int done = 0; done < width; done += strip) {
            int count = Math.min(strip, width - done);
            prepareStrip(frame, scratch, blocks, column + done, count);
            int height = BLOCK / geometry.pad(count);
            int next = row;
            while (next < row + rows) {
                int taken = result.limit(next, Math.min(height, row + rows - next));
                for (Matrix operand : operands) {
                    taken = operand.limit(next, taken);
                }
                if (hasTile) {
                    pointAtTile(scratch, blocks, (next - row) * scratch.tile.stride + done, scratch.tile.stride);
                }
                runBlock(frame, scratch, blocks, next, taken, column + done, count);
                next += taken;
            }
        }
    }

    private void prepareStrip(Frame frame, Scratch scratch, Block[] blocks, int column, int count) {
        for (int slot = 0; slot < operands.length; slot++) {
            if (operands[slot].isRepeated() && !operands[slot].point(blocks[slot], frame, 0, 1, column)) {
                pointAtRegister(scratch, blocks, slot, 0);
                operands[slot].transfer(true, blocks[slot], frame, 0, 1, column, count);
            }
        }
        for (int slot = operands.length + 1; slot < registers.length; slot++) {
            pointAtRegister(scratch, blocks, slot, geometry.pad(count));
        }
    }

    private void runBlock(Frame frame, Scratch scratch, Block[] blocks, int row, int rows, int column, int count) {
        int padded = geometry.pad(count);
        for (int slot = 0; slot < operands.length; slot++) {
            Matrix operand = operands[slot];
            if (!operand.isRepeated() && !operand.point(blocks[slot], frame, row, rows, column)) {
                pointAtRegister(scratch, blocks, slot, padded);
                operand.load(scratch.step(0), blocks[slot], frame, row, rows, column, count);
            }
        }
        int last = registers.length - 1;
        boolean inPlace = padded == count && result.point(blocks[last], frame, row, rows, column);
        if (!inPlace) {
            pointAtRegister(scratch, blocks, last, padded);
        }
        runSteps(frame, scratch, blocks, rows, padded);
        if (!inPlace) {
            result.transfer(false, blocks[last], frame, row, rows, column, count);
        }
    }

    /** Treats whole dense rows as one flat stretch of {@code total} elements from {@code start} on. */
    private void runJoined(Frame frame, Scratch scratch, Block[] blocks, int start, int total, boolean hasTile) {
        for (int slot = 0; slot < operands.length; slot++) {
            if (operands[slot].isRepeated()) {
                repeatRow(frame, scratch, blocks, slot, Math.min(joined, total));
            }
        }
        int last = registers.length - 1;
        for (int slot = operands.length + 1; slot < last; slot++) {
            pointAtRegister(scratch, blocks, slot, joined);
        }
        int done = 0;
        while (done < total) {
            int width = Math.min(joined, total - done);
            int rows = Math.min(BLOCK / joined, (total - done) / width);
            for (int slot = 0; slot < operands.length; slot++) {
                if (!operands[slot].isRepeated()) {
                    operands[slot].pointFlat(blocks[slot], frame, start + done, width);
                }
            }
            if (hasTile) {
                pointAtTile(scratch, blocks, done, width);
            }
            if (geometry.pad(width) == width) {
                result.pointFlat(blocks[last], frame, start + done, width);
                runSteps(frame, scratch, blocks, rows, width);
            } else {
                pointAtRegister(scratch, blocks, last, joined);
                runSteps(frame, scratch, blocks, rows, geometry.pad(width));
                result.storeFlat(blocks[last], frame, start + done, rows, width);
            }
            done += rows * width;
        }
    }

    private void repeatRow(Frame frame, Scratch scratch, Block[] blocks, int slot, int length) {
        Block block = blocks[slot];
        pointAtRegister(scratch, blocks, slot, 0);
        operands[slot].transfer(true, block, frame, 0, 1, 0, columns);
        Object array = wide[slot] ? block.longs : block.floats;
        for (int filled = columns; filled < length; filled *= 2) {
            System.arraycopy(array, block.offset, array, block.offset + filled, Math.min(filled, length - filled));
        }
    }

    private static void pointAtScalar(Block block, Frame frame, Placed scalar) {
        scalar.region().point(block, frame, scalar.layout().offset(), 0);
    }

    private void pointAtTile(Scratch scratch, Block[] blocks, int offset, int stride) {
        Block block = blocks[operands.length];
        block.follow(scratch.tile, wide[operands.length]);
        block.offset += offset;
        block.stride = stride;
    }

    private void pointAtRegister(Scratch scratch, Block[] blocks, int slot, int stride) {
        int offset = registers[slot] * REGISTER;
        if (wide[slot]) {
            blocks[slot].set(scratch.longs(Scratch.Use.REGISTERS, longRegisters * REGISTER), offset, stride);
        } else {
            blocks[slot].set(scratch.floats(Scratch.Use.REGISTERS, floatRegisters * REGISTER), offset, stride);
        }
    }

    private void runSteps(Frame frame, Scratch scratch, Block[] blocks, int rows, int padded) {
        for (int i = 0; i < steps.length; i++) {
            Step step = steps[i];
            Arguments arguments = scratch.step(i);
            arguments.out.follow(blocks[step.out], wide[step.out]);
            arguments.x.follow(blocks[step.x], wide[step.x]);
            if (step.scalars.isEmpty()) {
                arguments.y.follow(blocks[step.y], wide[step.y]);
                arguments.z.follow(blocks[step.z], wide[step.z]);
            } else {
                pointAtScalar(arguments.y, frame, step.scalars.getFirst());
                pointAtScalar(arguments.z, frame, step.scalars.getLast());
            }
            arguments.rows = rows;
            arguments.columns = padded;
            step.kernel.run(arguments);
        }
    }
}
