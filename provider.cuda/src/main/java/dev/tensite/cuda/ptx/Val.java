package dev.tensite.cuda.ptx;

/**
 * A register or an immediate. Each method emits an instruction, chosen by the type, and returns its result. Operands
 * must have one type. Float operations name their rounding, which stops the assembler from fusing them.
 */
public final class Val {
    private final Code code;
    private final Type type;
    private final String text;

    Val(Code code, Type type, String text) {
        this.code = code;
        this.type = type;
        this.text = text;
    }

    public Code code() {
        return code;
    }

    public Type type() {
        return type;
    }

    /** An immediate of this value's type. */
    public Val like(double number) {
        return code.number(type, number);
    }

    /** Overwrites this {@linkplain Code#variable variable}. */
    public void set(Val value) {
        code.emit("mov." + type.declared(), this, same(value));
    }

    /** Adds a product to this variable. */
    public void accumulate(Val left, Val right) {
        code.emit(multiplyAdd(), this, same(left), same(right), this);
    }

    public Val add(Val other) {
        return binary(rounded("add"), other);
    }

    public Val add(double number) {
        return add(like(number));
    }

    public Val sub(Val other) {
        return binary(rounded("sub"), other);
    }

    public Val mul(Val other) {
        return binary((type.isFloat() ? "mul.rn." : "mul.lo.") + type, other);
    }

    public Val mul(double number) {
        return mul(like(number));
    }

    /** The upper half of an integer product. */
    public Val mulHigh(Val other) {
        return binary("mul.hi." + type, other);
    }

    /** {@code this * factor + addend}, rounded once. */
    public Val mulAdd(Val factor, Val addend) {
        return code.compute(type, multiplyAdd(), this, same(factor), same(addend));
    }

    public Val mulAdd(double factor, Val addend) {
        return mulAdd(like(factor), addend);
    }

    public Val div(Val other) {
        return binary(rounded("div"), other);
    }

    /** The quotient of a non-negative integer by a power of two. */
    public Val over(int powerOfTwo) {
        return as(type.unsigned()).shiftRight(logarithm(powerOfTwo)).as(type);
    }

    /** The remainder of a non-negative integer by a power of two. */
    public Val modulo(int powerOfTwo) {
        return and(like((1 << logarithm(powerOfTwo)) - 1));
    }

    public Val neg() {
        Type signed = type.isFloat() ? type : type.signed();
        return code.compute(type, "neg." + signed, this);
    }

    public Val abs() {
        return code.compute(type, "abs." + type, this);
    }

    public Val sqrt() {
        return code.compute(type, rounded("sqrt"), this);
    }

    /** If one operand is NaN, this gives the other. */
    public Val min(Val other) {
        return binary("min." + type, other);
    }

    /** If one operand is NaN, this gives the other. */
    public Val max(Val other) {
        return binary("max." + type, other);
    }

    public Val withSignOf(Val other) {
        return same(other).binary("copysign." + type, this);
    }

    public Val and(Val other) {
        return binary("and." + type.declared(), other);
    }

    public Val or(Val other) {
        return binary("or." + type.declared(), other);
    }

    public Val xor(Val other) {
        return binary("xor." + type.declared(), other);
    }

    public Val not() {
        return code.compute(type, "not." + type.declared(), this);
    }

    /** The distance has 32 bits and no sign. One of the type's width or more shifts every bit out. */
    public Val shiftLeft(Val distance) {
        return code.compute(type, "shl." + type.declared(), this, distance);
    }

    public Val shiftLeft(int distance) {
        return shiftLeft(code.number(distance));
    }

    /** As {@link #shiftLeft(Val)}; a signed type shifts its sign in. */
    public Val shiftRight(Val distance) {
        return code.compute(type, "shr." + type, this, distance);
    }

    public Val shiftRight(int distance) {
        return shiftRight(code.number(distance));
    }

    public Val eq(Val other) {
        return compare("eq", type, other);
    }

    public Val eq(double number) {
        return eq(like(number));
    }

    public Val lt(Val other) {
        return compare("lt", type, other);
    }

    public Val lt(double number) {
        return lt(like(number));
    }

    public Val le(Val other) {
        return compare("le", type, other);
    }

    public Val gt(double number) {
        return compare("gt", type, like(number));
    }

    /** Whether an integer is from 0 up to a bound, in one unsigned comparison. */
    public Val below(Val bound) {
        return compare("lt", type.unsigned(), bound);
    }

    public Val isNaN() {
        return eitherIsNaN(this);
    }

    public Val eitherIsNaN(Val other) {
        return compare("nan", type, other);
    }

    /** Chooses by this predicate. */
    public Val select(Val whenTrue, Val whenFalse) {
        return code.compute(
                whenTrue.type, "selp." + whenTrue.type.declared(), whenTrue, whenTrue.same(whenFalse), this);
    }

    /** The same bits as another type of the same width. */
    public Val as(Type other) {
        if (other.width() != type.width()) {
            throw new IllegalArgumentException("the bits of " + type + " are no " + other);
        }
        return other.declared().equals(type.declared())
                ? new Val(code, other, text)
                : code.compute(other, "mov.b" + type.width(), inRegister());
    }

    /** Converts: to a float by rounding to nearest, to an integer by truncating, between integers by wrapping. */
    public Val to(Type other) {
        if (other == type || (!other.isFloat() && !type.isFloat() && other.width() == type.width())) {
            return as(other);
        }
        boolean exact = other.isFloat() ? type.isFloat() && other.width() > type.width() : !type.isFloat();
        return convert(exact ? "" : other.isFloat() ? ".rn" : ".rzi", other);
    }

    /** Converts with one of PTX's rounding modifiers, such as {@code .rmi}. */
    public Val convert(String rounding, Type other) {
        return code.compute(other, "cvt" + rounding + "." + other + "." + type, inRegister());
    }

    /** The value of the thread whose lane differs in the given bits. All 32 threads of the warp must get here. */
    public Val exchange(int laneBits) {
        if (type.width() == 32) {
            Val wholeWarp = code.bits(Type.U32, -1);
            return code.compute(
                    type, "shfl.sync.bfly.b32", inRegister(), code.number(laneBits), code.number(31), wholeWarp);
        }
        Val whole = as(Type.U64);
        Val low = whole.to(Type.U32).exchange(laneBits).to(Type.U64);
        Val high = whole.shiftRight(32).to(Type.U32).exchange(laneBits).to(Type.U64);
        return high.shiftLeft(32).or(low).as(type);
    }

    Val inRegister() {
        return text.startsWith("%") ? this : code.variable(this);
    }

    private Val binary(String opcode, Val other) {
        return code.compute(type, opcode, this, same(other));
    }

    private Val compare(String relation, Type comparedAs, Val other) {
        return code.compute(Type.PRED, "setp." + relation + "." + comparedAs, this, same(other));
    }

    private String rounded(String operation) {
        return operation + (type.isFloat() ? ".rn." : ".") + type;
    }

    private String multiplyAdd() {
        return (type.isFloat() ? "fma.rn." : "mad.lo.") + type;
    }

    private Val same(Val other) {
        if (other.type != type) {
            throw new IllegalArgumentException(other + " is " + other.type + " but " + this + " is " + type);
        }
        return other;
    }

    private static int logarithm(int powerOfTwo) {
        if (Integer.bitCount(powerOfTwo) != 1) {
            throw new IllegalArgumentException(powerOfTwo + " is no power of two");
        }
        return Integer.numberOfTrailingZeros(powerOfTwo);
    }

    @Override
    public String toString() {
        return text;
    }
}
