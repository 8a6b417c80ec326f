package dev.tensite.cuda.kernel.scalar;

import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;

/** Quotients and remainders that PTX leaves open or lacks. */
final class Division {
    private Division() {}

    /** The instruction never sees a divisor of 0 or -1, for which its result is not always specified. */
    static Val quotient(Val dividend, Val divisor) {
        Val byZero = divisor.eq(0);
        Val quotient;
        if (divisor.type() == divisor.type().signed()) {
            Val negates = divisor.eq(-1);
            Val safe = byZero.or(negates).select(divisor.like(1), divisor);
            quotient = negates.select(dividend.neg(), dividend.div(safe));
        } else {
            quotient = dividend.div(divisor.max(divisor.like(1)));
        }
        return byZero.select(dividend.like(0), quotient);
    }

    static Val remainder(Val dividend, Val divisor) {
        return divisor.eq(0)
                .select(
                        dividend.like(0),
                        dividend.sub(quotient(dividend, divisor).mul(divisor)));
    }

    /** Long division by doubling and halving the divisor, in which every subtraction is exact. */
    static Val floatRemainder(Val dividend, Val divisor) {
        Code code = dividend.code();
        Val rest = code.variable(dividend.abs());
        Val unit = divisor.abs();
        Val defined = rest.lt(Double.POSITIVE_INFINITY).and(unit.gt(0));
        code.when(defined.and(unit.le(rest)), () -> {
            Val multiple = code.variable(unit);
            code.whileTrue(() -> multiple.mul(2).le(rest), () -> multiple.set(multiple.mul(2)));
            code.whileTrue(() -> unit.le(multiple), () -> {
                rest.set(multiple.le(rest).select(rest.sub(multiple), rest));
                multiple.set(multiple.mul(0.5));
            });
        });
        return defined.select(rest.withSignOf(dividend), rest.like(Double.NaN));
    }
}
