package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Type;

/** {@code setp}. A comparison is the set of outcomes for which it holds. */
final class Comparisons {
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;
    private static final int UNORDERED = 8;

    private Comparisons() {}

    static Step decode(Reading reading) {
        Type type = reading.type();
        reading.require(type.bits() >= 16 && type != Type.F16, "is not implemented for ." + type.text());
        int holds = outcomes(relation(reading, type));
        long flip = Integers.orderingBit(type);
        Scalar scalar = switch (type) {
            case F32 -> (a, b, _) -> Long.signum(holds & outcome(Floats.f32(a), Floats.f32(b)));
            case F64 -> (a, b, _) -> Long.signum(holds & outcome(Floats.f64(a), Floats.f64(b)));
            default -> (a, b, _) -> Long.signum(holds & integerOutcome(a ^ flip, b ^ flip));
        };
        return reading.compute(scalar, Type.PRED, type, type);
    }

    private static String relation(Reading reading, Type type) {
        if (type.isUntyped()) {
            return reading.one("eq", "ne");
        }
        if (type.isInteger()) {
            return reading.one("eq", "ne", "lt", "le", "gt", "ge");
        }
        return reading.one("eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan");
    }

    private static int outcomes(String relation) {
        return switch (relation) {
            case "eq" -> EQUAL;
            case "ne" -> LESS | GREATER;
            case "lt" -> LESS;
            case "le" -> LESS | EQUAL;
            case "gt" -> GREATER;
            case "ge" -> GREATER | EQUAL;
            case "num" -> LESS | EQUAL | GREATER;
            case "nan" -> UNORDERED;
            default -> UNORDERED | outcomes(relation.substring(0, 2));
        };
    }

    private static int integerOutcome(long a, long b) {
        return a < b ? LESS : a > b ? GREATER : EQUAL;
    }

    private static int outcome(double a, double b) {
        if (a < b) {
            return LESS;
        }
        if (a > b) {
            return GREATER;
        }
        return a == b ? EQUAL : UNORDERED;
    }
}
