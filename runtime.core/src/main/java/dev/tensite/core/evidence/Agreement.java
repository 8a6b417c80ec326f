package dev.tensite.core.evidence;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.program.Program;
import java.util.List;
import java.util.Optional;

/**
 * Whether two sites' results for one program differ by no more than rounding explains.
 *
 * <p>Integers must be equal and floats close, element by element. An output behind a step, such as rounding or a
 * comparison, is held to norms instead: there one last bit can legitimately become a whole unit.
 */
public record Agreement(Agreement.Level level, String detail) {
    /** From best to worst. */
    public enum Level {
        AGREES,
        /** Too few elements differ, or by too little, to tell a near tie or a cancellation from a fault. */
        DOUBTFUL,
        DIVERGES
    }

    private static final Agreement AGREES = new Agreement(Level.AGREES, "");

    /**
     * Bounds on relative L2 error behind a step. Two correct runs of a dynamically quantised encoder differ by up to
     * 0.12 in all and 0.48 in a row, while a doubled output or a zeroed row is off by 1.
     */
    private static final double MAX_ERROR = 0.2;

    private static final double MAX_ROW_ERROR = 0.7;

    /** The share of indices or truth values behind a step that may differ. */
    private static final double MAX_FLIPPED = 0.05;

    private static final int FEW = 2;

    /** Differences up to this fraction of the tolerance, taken as absolute, may be noise around a true zero. */
    private static final double NEAR_ZERO = 0.01;

    /** Compares results of a program as it was traced, before any site's rewrites. */
    public static Agreement of(Program program, List<Tensor> expected, List<Tensor> actual) {
        if (expected.equals(actual)) {
            return AGREES;
        }
        List<Sensitivity> outputs = Sensitivity.ofOutputs(program);
        Agreement worst = AGREES;
        for (int i = 0; i < expected.size(); i++) {
            Agreement one = of(outputs.get(i), expected.get(i), actual.get(i));
            if (one.level.compareTo(worst.level) > 0) {
                worst = new Agreement(
                        one.level, "output " + i + " (" + expected.get(i).type() + "): " + one.detail);
            }
        }
        return worst;
    }

    /** Describes how the results diverge, unless they agree or may. */
    public static Optional<String> difference(Program program, List<Tensor> expected, List<Tensor> actual) {
        return Optional.of(of(program, expected, actual))
                .filter(agreement -> agreement.level == Level.DIVERGES)
                .map(Agreement::detail);
    }

    private static Agreement of(Sensitivity output, Tensor expected, Tensor actual) {
        if (expected.equals(actual)) {
            return AGREES;
        }
        ElementType type = expected.type().elementType();
        Difference difference = Difference.of(expected, actual, type.isFloat() ? output.tolerance() : 0);
        if (type.isFloat() && difference.outliers() == 0) {
            return AGREES;
        }
        if (type.isFloat() && difference.largest() <= NEAR_ZERO * output.tolerance()) {
            return new Agreement(Level.DOUBTFUL, difference.elements());
        }
        if (!output.stepped()) {
            return new Agreement(Level.DIVERGES, difference.elements());
        }
        boolean magnitudes = type.isFloat() || (type.isInteger() && type.byteSize() <= 2);
        boolean close = magnitudes
                ? difference.error() <= MAX_ERROR && difference.rowError() <= MAX_ROW_ERROR
                : difference.outliers() <= MAX_FLIPPED * (double) expected.size()
                        && difference.rowShare() <= MAX_ROW_ERROR;
        if (close) {
            return AGREES;
        }
        return new Agreement(
                difference.outliers() <= FEW ? Level.DOUBTFUL : Level.DIVERGES,
                magnitudes ? difference.norms() : difference.elements());
    }
}
