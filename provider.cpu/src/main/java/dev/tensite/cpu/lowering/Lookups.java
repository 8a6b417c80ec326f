package dev.tensite.cpu.lowering;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.kernel.Scalars;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Codec;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.pipeline.Words;
import dev.tensite.cpu.rows.Reductions;
import dev.tensite.program.Constant;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Scatter;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Operations that make or follow indices. */
final class Lookups {
    /** A constant table of more elements than this is read where it lies rather than copied. */
    private static final int LARGE_TABLE = 1 << 16;

    private final Assembly assembly;

    Lookups(Assembly assembly) {
        this.assembly = assembly;
    }

    Placed iota(int count) {
        Placed target = assembly.allocate(ElementType.INT64, count);
        Command command = frame -> {
            for (int i = 0; i < count; i++) {
                target.region().longs(frame)[target.start() + i] = i;
            }
        };
        assembly.add("iota", command, target.region());
        return target;
    }

    /** Checked indices without negative ones, row-major. */
    Placed wrap(Placed indices, int extent, String label) {
        Placed source = Pipelines.rowMajor(assembly, indices);
        Placed target = assembly.allocate(ElementType.INT64, indices.shape());
        int count = target.size();
        Command command = frame -> {
            long[] given = source.region().longs(frame);
            long[] wrapped = target.region().longs(frame);
            int from = source.start();
            int to = target.start();
            for (int i = 0; i < count; i++) {
                long index = given[from + i];
                if (index < -extent || index >= extent) {
                    throw new BadRequestException(label + ": index " + index + " is out of range for an axis of extent "
                            + extent + "; indices must be from " + -extent + " to " + (extent - 1));
                }
                wrapped[to + i] = index < 0 ? index + extent : index;
            }
        };
        assembly.add("check indices", command, source.region(), target.region());
        return target;
    }

    Placed gather(int axis, Placed operand, Placed indices, int[] shape, String label) {
        Placed single = singleSlice(axis, operand, indices, shape);
        if (single != null) {
            return single;
        }
        Placed picks = wrap(indices, operand.extent(axis), label);
        // With one axis of indices the result has the operand's axes, and can keep their order in memory.
        boolean sameAxes = indices.rank() == 1;
        int[] order = sameAxes ? operand.layout().order() : Axes.natural(operand.rank());
        Placed data =
                operand.layout().select(order).isRowMajor() ? operand : Pipelines.rearrange(assembly, operand, order);
        Placed target = assembly.allocate(data.type(), shape, sameAxes ? order : Axes.natural(shape.length));
        int slice = Layout.dense(data.shape(), order).stride(axis);
        Constant constant = data.region().constant();
        Tensor table = null;
        if (constant != null && data.size() > LARGE_TABLE && (slice > 1 || target.size() < data.size() / 16)) {
            table = assembly.constants().tensor(constant);
        } else {
            assembly.use(data.region());
        }
        assembly.add(
                "gather",
                new Gathering(data, table, axis, slice, picks, target.region()),
                picks.region(),
                target.region());
        return target;
    }

    /** One constant index that is in range makes a view, unless the operand is a table that need not be read whole. */
    private static @Nullable Placed singleSlice(int axis, Placed operand, Placed indices, int[] shape) {
        Constant constant = indices.region().constant();
        if (constant == null
                || constant.type().size() != 1
                || indices.size() != 1
                || operand.region().constant() != null) {
            return null;
        }
        long index = constant.tensor().cast(ElementType.INT64).toLongArray()[0];
        int extent = operand.extent(axis);
        Layout slice = index < -extent || index >= extent
                ? null
                : operand.layout().slice(axis, Math.floorMod(index, extent), 1).reshape(shape);
        return slice == null ? null : operand.with(slice);
    }

    /** Returns null for folding 8- or 16-bit types, which would have to be rounded after each update. */
    @Nullable
    Placed scatter(Scatter scatter, List<Placed> operands, String label) {
        ElementType type = operands.getFirst().type();
        if (scatter.fold().isPresent() && type.byteSize() < 4) {
            return null;
        }
        Placed data = operands.get(0);
        Placed picks = wrap(operands.get(1), data.extent(0), label);
        Placed updates = Pipelines.rowMajor(assembly, operands.get(2));
        Placed target = Pipelines.rearrange(assembly, data, Axes.natural(data.rank()));
        int slice = target.layout().stride(0);
        int count = picks.size();
        Update update = scatter.fold()
                .map(fold -> folding(Reductions.function(fold), type))
                .orElse(System::arraycopy);
        Command command = frame -> {
            Object from = updates.region().array(frame);
            Object to = target.region().array(frame);
            for (int i = 0; i < count; i++) {
                int index = (int) picks.region().longs(frame)[picks.start() + i];
                update.apply(from, updates.start() + i * slice, to, target.start() + index * slice, slice);
            }
        };
        assembly.add("scatter", command, picks.region(), updates.region(), target.region());
        return target;
    }

    /** Brings a slice into an array of the same kind. */
    @FunctionalInterface
    private interface Update {
        void apply(Object source, int from, Object target, int to, int length);
    }

    private static Update folding(Binary function, ElementType type) {
        if (Codec.isWide(type)) {
            LongBinaryOperator fold = Words.binary(function, type);
            return (source, from, target, to, length) -> {
                long[] held = (long[]) target;
                for (int i = 0; i < length; i++) {
                    held[to + i] = fold.applyAsLong(held[to + i], ((long[]) source)[from + i]);
                }
            };
        }
        Scalars.Function fold = Scalars.of(MapOp.valueOf(function.name()));
        return (source, from, target, to, length) -> {
            float[] held = (float[]) target;
            for (int i = 0; i < length; i++) {
                held[to + i] = fold.apply(held[to + i], ((float[]) source)[from + i], 0);
            }
        };
    }

    /** Copies slices from {@code [outer, extent, slice]} to {@code [outer, picks, slice]}. */
    private static final class Gathering extends ParallelCommand {
        private final Placed data;
        private final @Nullable MemorySegment table;
        private final int extent;
        private final int slice;
        private final Placed picks;
        private final Region target;
        private final Split slices;

        Gathering(Placed data, @Nullable Tensor table, int axis, int slice, Placed picks, Region target) {
            this.data = data;
            this.table = table == null ? null : TensorMemory.view(table);
            this.slice = slice;
            this.picks = picks;
            this.target = target;
            extent = data.extent(axis);
            slices = Split.tasks(target.size() / slice, slice + 4L);
        }

        @Override
        protected int tasks() {
            return slices.count();
        }

        @Override
        protected void runTask(Frame frame, int task, Scratch scratch) {
            long[] indices = picks.region().longs(frame);
            int count = picks.size();
            Object results = target.array(frame);
            int i = slices.start(task);
            while (i < slices.end(task)) {
                int run = Math.min(slices.end(task) - i, count - i % count);
                int outer = data.layout().offset() + i / count * extent * slice;
                int pick = picks.start() + i % count;
                int to = target.base() + i * slice;
                if (table == null && slice == 1 && results instanceof float[] floats) {
                    pickFloats(
                            data.region().floats(frame), data.region().base() + outer, indices, pick, floats, to, run);
                } else {
                    for (int k = 0; k < run; k++) {
                        copy(frame, scratch, outer + (int) indices[pick + k] * slice, results, to + k * slice);
                    }
                }
                i += run;
            }
        }

        private static void pickFloats(
                float[] source, int from, long[] indices, int pick, float[] out, int to, int count) {
            for (int i = 0; i < count; i++) {
                out[to + i] = source[from + (int) indices[pick + i]];
            }
        }

        private void copy(Frame frame, Scratch scratch, int from, Object results, int to) {
            if (table != null) {
                scratch.codec.read(table, data.type(), from, results, to, slice);
            } else {
                System.arraycopy(data.region().array(frame), data.region().base() + from, results, to, slice);
            }
        }
    }
}
