package dev.tensite.cpu.kernel;

/** The functions that kernels apply to each element of one to three blocks of floats, called x, y and z. */
public enum MapOp {
    COPY(1),
    NEG(1),
    ABS(1),
    FLOOR(1),
    ROUND(1),
    SQRT(1),
    EXP(1),
    EXPM1(1),
    LOG(1),
    LOG1P(1),
    TANH(1),
    ERF(1),
    SIGMOID(1),
    /** {@code x * sigmoid(x)}. */
    SWISH(1),
    GELU(1),
    GELU_TANH(1),
    /** 1 unless x is zero. */
    NONZERO(1),
    TO_INT8(1),
    TO_UINT8(1),
    TO_INT16(1),
    TO_UINT16(1),
    TO_FLOAT16(1),
    TO_BFLOAT16(1),
    ADD(2),
    SUB(2),
    MUL(2),
    DIV(2),
    MIN(2),
    MAX(2),
    EQUAL(2),
    LESS(2),
    LESS_EQUAL(2),
    /** {@code x * y + z}, rounded twice, so that fusing the two steps changes no result. */
    MULTIPLY_ADD(3),
    /** {@code min(max(x, y), z)} for bounds that are not NaN. Much cheaper than those two on x86. */
    CLAMP(3),
    /** {@code max(x, y)} for a y that is not NaN. */
    RAISE(2),
    /** {@code max(x + y, z)} for a z that is not NaN, as in a rectified residual sum. */
    ADD_RAISE(3),
    /** {@code x * min(max(x + y, 0), z)} for a z that is not NaN, as in hard swish. */
    HARD_GATE(3),
    /** {@code x * min(max(x * y + z, 0), 1)}, the other spelling of hard swish. */
    RAMP_GATE(3),
    /** {@code x * y} where x is negative, else x. */
    LEAKY(2),
    /** {@code x + (y - z) * (y - z)}. */
    ADD_SQUARE(3),
    /** y where x is not zero, else z. */
    SELECT(3),

    SIN(1, false),
    COS(1, false),
    ATAN(1, false),
    REM(2, false),
    POW(2, false);

    private final int arity;
    private final boolean vectorised;

    MapOp(int arity) {
        this(arity, true);
    }

    MapOp(int arity, boolean vectorised) {
        this.arity = arity;
        this.vectorised = vectorised;
    }

    public int arity() {
        return arity;
    }

    /** Whether y and z are so often single numbers that there is a kernel for that. */
    public boolean hasScalarForm() {
        return switch (this) {
            case ADD, MUL, DIV, MULTIPLY_ADD, CLAMP, RAISE, HARD_GATE, RAMP_GATE, LEAKY -> true;
            default -> false;
        };
    }

    public boolean isVectorised() {
        return vectorised;
    }
}
