package dev.tensite.core.reference;

import dev.tensite.ElementType;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;

/** The scalar functions of one element type, on the words of {@link Elements}. */
sealed interface Arithmetic permits FloatArithmetic, IntegerArithmetic {
    static Arithmetic of(ElementType type) {
        return type.isFloat() ? new FloatArithmetic() : new IntegerArithmetic(type);
    }

    long unary(Unary function, long word);

    long binary(Binary function, long left, long right);

    boolean compare(Compare relation, long left, long right);

    /** The word that a fold starts from. */
    long identity(Fold fold);

    /** A key whose signed order is the order of sorting. */
    long sortKey(long word);

    /** Adds {@code scale * row[i]} to each {@code sums[i]}. The word 0 is an empty sum in every type. */
    void multiplyAdd(long[] sums, long scale, long[] row, int count);

    default long fold(Fold fold, long left, long right) {
        Binary function = switch (fold) {
            case SUM -> Binary.ADD;
            case PRODUCT -> Binary.MUL;
            case MIN -> Binary.MIN;
            case MAX -> Binary.MAX;
        };
        return binary(function, left, right);
    }
}
