package dev.tensite.auto.profile;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Fold;
import dev.tensite.program.Program;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A program that stresses one kind of work. Its large operands are made on the site from a short input and a weight,
 * and only one row comes back, so that transfers stay out of the other kinds' samples.
 *
 * @param level from 0; each is {@link #GROWTH} times the work of the one before
 */
record Exercise(Kind kind, int level) {
    static final int GROWTH = 16;

    private static final int LEVELS = 3;
    private static final int WIDTH = 256;
    private static final int FEWEST_ROWS = 64;
    private static final int TINY = 4;

    /** Small ones first, so that a profile that runs out of time still has every kind. */
    static List<Exercise> all() {
        return IntStream.range(0, LEVELS)
                .boxed()
                .flatMap(level -> Stream.of(Kind.values()).map(kind -> new Exercise(kind, level)))
                .filter(exercise -> exercise.kind != Kind.LAUNCH || exercise.level < 2)
                .toList();
    }

    private int scale() {
        return Math.powExact(GROWTH, level);
    }

    /** At most 16,384, which makes the largest tensor 16 MiB. */
    private int rows() {
        return FEWEST_ROWS * scale();
    }

    Tensor input() {
        return switch (kind) {
            case LAUNCH -> ramp(TINY, TINY);
            case UPLOAD -> ramp(rows(), WIDTH);
            default -> ramp(1, WIDTH);
        };
    }

    Program program(WeightScope scope, TensorType input) {
        return Trace.program(scope, List.of(input), (_, inputs) -> List.of(trace(inputs.getFirst())));
    }

    private Term trace(Term x) {
        return switch (kind) {
            case LAUNCH ->
                Stream.iterate(x, product -> product.matmul(x))
                        .skip(scale())
                        .findFirst()
                        .orElseThrow();
            case UPLOAD -> firstRow(x).neg();
            case DOWNLOAD -> spread(x);
            case ELEMENTWISE -> firstRow(spread(x).mul(x).max(0).add(1));
            case REDUCTION -> firstRow(spread(x).reduce(Fold.SUM, 1));
            case MATMUL -> firstRow(spread(x).matmul(weight(x, WIDTH, WIDTH)));
        };
    }

    /** The sample's size, which is counted as for any program that it will predict. */
    long size(Program program) {
        return Math.round(new Demand(program).size(kind));
    }

    private Term spread(Term row) {
        return row.add(weight(row, rows(), 1));
    }

    private static Term firstRow(Term matrix) {
        return matrix.slice(0, 0, 1);
    }

    private static Term weight(Term beside, int rows, int columns) {
        Trace trace = beside.trace();
        return trace.constant(trace.scope().weight(ramp(rows, columns)));
    }

    /** Values near 1/4, so that repeated products neither overflow nor reach the slow subnormal range. */
    private static Tensor ramp(int rows, int columns) {
        float[] values = new float[rows * columns];
        for (int i = 0; i < values.length; i++) {
            values[i] = 0.2f + (i % 7) / 64f;
        }
        return Tensor.of(values, rows, columns);
    }
}
