package dev.tensite.cpu.kernel;

/** Coefficients of minimax fits, found by iteratively reweighted least squares. Errors are before rounding. */
public final class Fits {
    /** {@code erf(x) = x P(x^2) / Q(x^2)} with {@code Q(0) = 1}, relative error 2e-8. Beyond the limit erf is 1. */
    public static final float ERF_LIMIT = 3.9f;

    public static final float ERF_P0 = 1.1283791f;
    public static final float ERF_P1 = 0.18966736f;
    public static final float ERF_P2 = 0.052668154f;
    public static final float ERF_P3 = 0.0037383693f;
    public static final float ERF_P4 = 0.0002850628f;
    public static final float ERF_P5 = 2.0664702e-6f;
    public static final float ERF_Q1 = 0.5014211f;
    public static final float ERF_Q2 = 0.11381918f;
    public static final float ERF_Q3 = 0.014914324f;
    public static final float ERF_Q4 = 0.0011573819f;
    public static final float ERF_Q5 = 3.827002e-5f;

    /** The same form for tanh, with {@code P(0) = 1} too, relative error 2e-8. */
    public static final float TANH_LIMIT = 9f;

    public static final float TANH_P1 = 0.13381028f;
    public static final float TANH_P2 = 0.0034955908f;
    public static final float TANH_P3 = 2.060912e-5f;
    public static final float TANH_P4 = 1.3354709e-8f;
    public static final float TANH_Q1 = 0.46714345f;
    public static final float TANH_Q2 = 0.025876991f;
    public static final float TANH_Q3 = 0.00032856388f;
    public static final float TANH_Q4 = 7.7765793e-7f;

    /** {@code exp(r) = 1 + E1 r + ... + E5 r^5} for r within half of ln 2 from zero, relative error 9e-8. */
    public static final float EXP_1 = 0.9999997f;

    public static final float EXP_2 = 0.49999148f;
    public static final float EXP_3 = 0.16667637f;
    public static final float EXP_4 = 0.041897986f;
    public static final float EXP_5 = 0.008290318f;

    /** {@code 2^r = 1 + E1 r + ... + E5 r^5} for r within a half from zero, relative error 9e-8. */
    public static final float EXP2_1 = 0.693147f;

    public static final float EXP2_2 = 0.24022242f;
    public static final float EXP2_3 = 0.055507336f;
    public static final float EXP2_4 = 0.009671518f;
    public static final float EXP2_5 = 0.0013264742f;

    /**
     * The normal distribution's tail beyond x is {@code ((LIMIT - x) P(x) / Q(x))^4} with {@code Q(0) = 1}, which puts
     * GELU off by 2e-8. Unlike a form with erf it does not cancel for negative arguments, and unlike one with exp it is
     * two short chains of steps, which a processor overlaps.
     */
    public static final float TAIL_LIMIT = 8f;

    public static final float TAIL_P0 = 0.10511205f;
    public static final float TAIL_P1 = 0.0010400431f;
    public static final float TAIL_P2 = -0.0056787278f;
    public static final float TAIL_P3 = 0.0005288372f;
    public static final float TAIL_Q1 = 0.08436657f;
    public static final float TAIL_Q2 = 0.021238634f;
    public static final float TAIL_Q3 = 0.015638126f;
    public static final float TAIL_Q4 = -0.0014644983f;
    public static final float TAIL_Q5 = 0.0004719789f;

    /** Not a fit: the tanh form of GELU is {@code x sigmoid(LINEAR x + CUBIC x^3)}. */
    public static final float GELU_LINEAR = 1.5957692f;

    public static final float GELU_CUBIC = GELU_LINEAR * 0.044715f;

    private Fits() {}
}
