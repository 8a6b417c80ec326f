package dev.tensite.cpu.rows;

import dev.tensite.ElementType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.pipeline.Words;
import dev.tensite.program.Scan;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Running folds, as of position numbers from a mask. */
public final class Scans {
    private Scans() {}

    /** Returns null for 16-bit floats and small integers. */
    public static @Nullable Placed append(Assembly assembly, Scan scan, Placed operand) {
        ElementType type = operand.type();
        if (type.byteSize() < 4) {
            return null;
        }
        Placed lines = Pipelines.rearrange(assembly, operand, Axes.withLast(operand.rank(), scan.axis()));
        int length = operand.extent(scan.axis());
        boolean wide = lines.region().isWide();
        // Floats run in double, so that long sums do not drift.
        LongBinaryOperator fold = Words.binary(Reductions.function(scan.fold()), type);
        Command command = frame -> {
            for (int at = lines.start(); at < lines.start() + lines.region().size(); at += length) {
                if (wide) {
                    scan(lines.region().longs(frame), at, length, fold);
                } else {
                    scan(lines.region().floats(frame), at, length, fold);
                }
            }
        };
        assembly.add("scan", command, lines.region());
        return lines;
    }

    private static void scan(long[] line, int at, int length, LongBinaryOperator fold) {
        for (int i = at + 1; i < at + length; i++) {
            line[i] = fold.applyAsLong(line[i - 1], line[i]);
        }
    }

    private static void scan(float[] line, int at, int length, LongBinaryOperator fold) {
        long running = Double.doubleToRawLongBits(line[at]);
        for (int i = at + 1; i < at + length; i++) {
            running = fold.applyAsLong(running, Double.doubleToRawLongBits(line[i]));
            line[i] = (float) Double.longBitsToDouble(running);
        }
    }
}
