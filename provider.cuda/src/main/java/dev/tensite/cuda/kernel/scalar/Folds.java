package dev.tensite.cuda.kernel.scalar;

import dev.tensite.ElementType;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;

/** The folds, on {@linkplain Elements#widen widened} elements. */
public final class Folds {
    private Folds() {}

    public static Val identity(Code code, Fold fold, ElementType type) {
        Type wide = Elements.wide(type);
        if (fold == Fold.SUM || fold == Fold.PRODUCT) {
            return code.number(wide, fold == Fold.SUM ? 0 : 1);
        }
        if (type.isFloat()) {
            return code.number(wide, fold == Fold.MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
        }
        long ones = type == ElementType.BOOL ? 1 : -1L >>> (64 - 8 * type.byteSize());
        boolean signed = wide == wide.signed();
        long largest = signed ? ones >>> 1 : ones;
        long smallest = signed ? ~largest : 0;
        return code.bits(wide, fold == Fold.MIN ? largest : smallest);
    }

    public static Val apply(Fold fold, Val left, Val right) {
        return switch (fold) {
            case SUM -> left.add(right);
            case PRODUCT -> left.mul(right);
            case MIN -> keepingNaN(left.min(right), left, right);
            case MAX -> keepingNaN(left.max(right), left, right);
        };
    }

    /** PTX's minimum and maximum drop a NaN, and the forms that keep it need sm_80. */
    private static Val keepingNaN(Val result, Val left, Val right) {
        return result.type().isFloat() ? left.eitherIsNaN(right).select(result.like(Double.NaN), result) : result;
    }
}
