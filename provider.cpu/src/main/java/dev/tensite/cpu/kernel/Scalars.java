package dev.tensite.cpu.kernel;

/** The meaning of each {@link MapOp} for one element. */
public final class Scalars {
    /** A function of up to three floats. */
    @FunctionalInterface
    public interface Function {
        float apply(float x, float y, float z);
    }

    private Scalars() {}

    public static Function of(MapOp op) {
        return switch (op) {
            case COPY -> (x, _, _) -> x;
            case NEG -> (x, _, _) -> -x;
            case ABS -> (x, _, _) -> Math.abs(x);
            case FLOOR -> (x, _, _) -> (float) Math.floor(x);
            case ROUND -> (x, _, _) -> (float) Math.rint(x);
            case SQRT -> (x, _, _) -> (float) Math.sqrt(x);
            case EXP -> (x, _, _) -> (float) Math.exp(x);
            case TANH -> (x, _, _) -> (float) Math.tanh(x);
            case ERF -> (x, _, _) -> erf(x);
            case SIGMOID -> (x, _, _) -> sigmoid(x);
            case SWISH -> (x, _, _) -> x * sigmoid(x);
            case GELU -> (x, _, _) -> gelu(x);
            case GELU_TANH -> (x, _, _) -> x * sigmoid(x * (Fits.GELU_LINEAR + Fits.GELU_CUBIC * x * x));
            case NONZERO -> (x, _, _) -> x == 0 ? 0 : 1;
            case ADD -> (x, y, _) -> x + y;
            case SUB -> (x, y, _) -> x - y;
            case MUL -> (x, y, _) -> x * y;
            case DIV -> (x, y, _) -> x / y;
            case MIN -> (x, y, _) -> Math.min(x, y);
            case MAX -> (x, y, _) -> Math.max(x, y);
            case EQUAL -> (x, y, _) -> x == y ? 1 : 0;
            case LESS -> (x, y, _) -> x < y ? 1 : 0;
            case LESS_EQUAL -> (x, y, _) -> x <= y ? 1 : 0;
            case MULTIPLY_ADD -> (x, y, z) -> x * y + z;
            case CLAMP -> (x, y, z) -> Math.min(Math.max(x, y), z);
            case ADD_RAISE -> (x, y, z) -> Math.max(x + y, z);
            case HARD_GATE -> (x, y, z) -> x * Math.min(Math.max(x + y, 0), z);
            case RAMP_GATE -> (x, y, z) -> x * Math.min(Math.max(x * y + z, 0), 1);
            case LEAKY -> (x, y, _) -> x < 0 ? x * y : x;
            case RAISE -> (x, y, _) -> Math.max(x, y);
            case ADD_SQUARE -> (x, y, z) -> x + (y - z) * (y - z);
            case SELECT -> (x, y, z) -> x == 0 ? z : y;
            case EXPM1 -> (x, _, _) -> (float) Math.expm1(x);
            case LOG -> (x, _, _) -> (float) Math.log(x);
            case LOG1P -> (x, _, _) -> (float) Math.log1p(x);
            case SIN -> (x, _, _) -> (float) Math.sin(x);
            case COS -> (x, _, _) -> (float) Math.cos(x);
            case ATAN -> (x, _, _) -> (float) Math.atan(x);
            case REM -> (x, y, _) -> x % y;
            case POW -> (x, y, _) -> (float) pow(x, y);
            case TO_INT8 -> (x, _, _) -> (byte) (int) x;
            case TO_UINT8 -> (x, _, _) -> (int) x & 0xFF;
            case TO_INT16 -> (x, _, _) -> (short) (int) x;
            case TO_UINT16 -> (x, _, _) -> (int) x & 0xFFFF;
            case TO_FLOAT16 -> (x, _, _) -> Float.float16ToFloat(Float.floatToFloat16(x));
            case TO_BFLOAT16 -> (x, _, _) -> roundToBfloat16(x);
        };
    }

    /** As in C, where Java gives NaN for 1 to any power that is not finite. */
    public static double pow(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    private static float sigmoid(float x) {
        return (float) (1 / (1 + Math.exp(-x)));
    }

    private static float gelu(float x) {
        float s = Math.min(Math.abs(x), Fits.TAIL_LIMIT);
        float p = ((Fits.TAIL_P3 * s + Fits.TAIL_P2) * s + Fits.TAIL_P1) * s + Fits.TAIL_P0;
        float q = (((Fits.TAIL_Q5 * s + Fits.TAIL_Q4) * s + Fits.TAIL_Q3) * s + Fits.TAIL_Q2) * s + Fits.TAIL_Q1;
        float root = (Fits.TAIL_LIMIT - s) * p / (q * s + 1);
        float square = root * root;
        return 0.5f * x + 0.5f * Math.abs(x) - s * square * square;
    }

    private static float erf(float value) {
        float x = Math.min(Math.max(value, -Fits.ERF_LIMIT), Fits.ERF_LIMIT);
        float s = x * x;
        float p = ((((Fits.ERF_P5 * s + Fits.ERF_P4) * s + Fits.ERF_P3) * s + Fits.ERF_P2) * s + Fits.ERF_P1) * s;
        float q = ((((Fits.ERF_Q5 * s + Fits.ERF_Q4) * s + Fits.ERF_Q3) * s + Fits.ERF_Q2) * s + Fits.ERF_Q1) * s;
        return Math.abs(x) == Fits.ERF_LIMIT ? Math.signum(x) : x * (p + Fits.ERF_P0) / (q + 1);
    }

    private static float roundToBfloat16(float x) {
        int bits = Float.floatToRawIntBits(x);
        return Float.isNaN(x) ? Float.NaN : Float.intBitsToFloat((bits + 0x7FFF + ((bits >>> 16) & 1)) & 0xFFFF_0000);
    }
}
