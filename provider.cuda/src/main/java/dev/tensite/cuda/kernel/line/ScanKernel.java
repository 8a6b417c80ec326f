package dev.tensite.cuda.kernel.line;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Folds;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;
import dev.tensite.program.Scan;
import java.util.List;

/** A running fold, with one thread per line. */
public record ScanKernel(ElementType type, Fold fold, int rank) implements Routine {
    /** A lone thread would otherwise wait for memory at every element. */
    private static final int IN_FLIGHT = 4;

    public static Call call(Scan scan, Placed source, Placed target) {
        Lines lines = Lines.along(scan.axis(), source, target);
        Routine routine = new ScanKernel(source.type(), scan.fold(), lines.rank());
        return new Call(routine, Routine.gridFor(lines.count()), lines.arguments());
    }

    @Override
    public String name() {
        return "scan";
    }

    @Override
    public void write(Code code) {
        Space lines = new Space(code, "lines", rank);
        List<Val> line = lines.coordinates(Routine.item(code, lines.size()));
        Operand source = Operand.of(code, "in", type).at(line);
        Operand target = Operand.of(code, "out", type).at(line);
        Val length = code.integer("length");
        Val total = code.variable(Folds.identity(code, fold, type));
        code.loop(
                code.number(0),
                length,
                code.number(IN_FLIGHT),
                first -> code.overlapped(IN_FLIGHT, piece -> {
                    Val position = first.add(piece);
                    Val exists = position.below(length);
                    Val element = source.along(rank, position).widenedIf(exists);
                    return () -> {
                        total.set(Folds.apply(fold, total, element));
                        target.along(rank, position).narrowIf(exists, total);
                    };
                }));
    }
}
