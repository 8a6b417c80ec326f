package dev.tensite.program;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import java.util.Locale;
import org.osgi.annotation.versioning.ProviderType;

/** An operation that computes each element from the same position of its operands, which broadcast as in numpy. */
@ProviderType
public interface Elementwise extends Operation {
    /** Functions of one operand. They take floats, unless noted. */
    enum Unary implements Elementwise {
        /** Also integers. */
        NEG,
        /** Also integers. */
        ABS,
        FLOOR,
        /** To the nearest whole number, ties to even. */
        ROUND,
        SQRT,
        EXP,
        EXPM1,
        LOG,
        LOG1P,
        SIN,
        COS,
        ATAN,
        TANH,
        ERF,
        SIGMOID,
        /** Bool, or every bit of an integer. */
        NOT;

        private final String id = name().toLowerCase(Locale.ROOT);

        @Override
        public String id() {
            return id;
        }
    }

    /** Functions of two operands. They take floats and integers, unless noted. */
    enum Binary implements Elementwise {
        ADD,
        SUB,
        MUL,
        /** Integer division truncates, and gives 0 for a divisor of 0. */
        DIV,
        /** Has the sign of the dividend. For integers, 0 if the divisor is 0. */
        REM,
        /** As C's {@code pow}. For integers, a negative exponent gives the truncated quotient, and 0 for a base of 0. */
        POW,
        /** NaN if either operand is; which of two zeros is open. Also bool. */
        MIN,
        /** NaN if either operand is; which of two zeros is open. Also bool. */
        MAX,
        /** Bool and integers. */
        AND,
        /** Bool and integers. */
        OR,
        /** Bool and integers. */
        XOR,
        /** Integers. A distance that is negative or not below the width shifts every bit out. */
        SHIFT_LEFT,
        /** As {@link #SHIFT_LEFT}; signed types shift their sign in. */
        SHIFT_RIGHT;

        private final String id = name().toLowerCase(Locale.ROOT);

        @Override
        public String id() {
            return id;
        }
    }

    /** Compares two operands of any type, giving bool. False if either is NaN. */
    enum Compare implements Elementwise {
        EQUAL,
        LESS,
        LESS_EQUAL;

        private final String id = name().toLowerCase(Locale.ROOT);

        @Override
        public String id() {
            return id;
        }
    }

    /** Operands: a bool condition, the value where it is true, the value where it is false. */
    record Select() implements Elementwise {
        @Override
        public String id() {
            return "select";
        }
    }

    /** Converts as {@link Tensor#cast} does. */
    record Cast(ElementType target) implements Elementwise {
        @Override
        public String id() {
            return "cast";
        }
    }

    /** Reads the same bits as another type of the same width. Neither type is bool. */
    record Bitcast(ElementType target) implements Elementwise {
        @Override
        public String id() {
            return "bitcast";
        }
    }
}
