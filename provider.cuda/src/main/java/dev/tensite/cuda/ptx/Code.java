package dev.tensite.cuda.ptx;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One kernel while it is written. */
public final class Code {
    /** The threads of a warp. */
    public static final int WARP = 32;

    private final List<Parameter> parameters;
    private final Map<String, Integer> registerCounts = new TreeMap<>();
    private final Map<String, Val> loaded = new HashMap<>();
    /** Reads the parameters before any branch, so that each is there wherever it is first wanted. */
    private final StringBuilder prologue = new StringBuilder();

    private final StringBuilder body = new StringBuilder();
    private int sharedBytes;
    private int labels;

    public Code(List<Parameter> parameters) {
        this.parameters = parameters;
    }

    /**
     * The finished module. PTX 7.0 for sm_70 loads on every driver from CUDA 11 on, and on every later architecture.
     *
     * @param residentBlocks how many blocks must fit on a multiprocessor together, which bounds their registers
     */
    public String module(String name, int threads, OptionalInt residentBlocks) {
        StringBuilder text = new StringBuilder(".version 7.0\n.target sm_70\n.address_size 64\n\n");
        StringJoiner declared = new StringJoiner(",\n", ".visible .entry " + name + "(\n", ")\n");
        parameters.forEach(each -> declared.add("    .param .b" + each.width() + " p_" + each.name()));
        text.append(declared).append(".maxntid " + threads + ", 1, 1\n");
        residentBlocks.ifPresent(blocks -> text.append(".minnctapersm " + blocks + "\n"));
        text.append("{\n");
        registerCounts.forEach((kind, count) -> text.append("    .reg ." + kind + " %" + kind + "_<" + count + ">;\n"));
        if (sharedBytes > 0) {
            text.append("    .shared .align 16 .b8 staged[" + sharedBytes + "];\n");
        }
        return text.append(prologue).append(body).append("    ret;\n}\n").toString();
    }

    /** A parameter's value. A 32-bit parameter may be read as any 32-bit type, and likewise for 64 bits. */
    public Val parameter(String name, Type type) {
        if (!parameters.contains(new Parameter(name, type.width()))) {
            throw new IllegalArgumentException("no " + type + " parameter " + name + " among " + parameters);
        }
        return loaded.computeIfAbsent(name + type, _ -> early(type, "ld.param." + type, "[p_" + name + "]"));
    }

    /** A 32-bit integer parameter. */
    public Val integer(String name) {
        return parameter(name, Type.S32);
    }

    /** A parameter that points to global memory. */
    public Val pointer(String name) {
        Val generic = parameter(name, Type.U64);
        return loaded.computeIfAbsent(name + "*", _ -> early(Type.U64, "cvta.to.global.u64", generic.toString()));
    }

    private Val early(Type type, String opcode, String source) {
        Val result = register(type);
        prologue.append("    " + opcode + " " + result + ", " + source + ";\n");
        return result;
    }

    /** The thread's position in its block. */
    public Val thread() {
        return special("%tid.x");
    }

    public Val block() {
        return special("%ctaid.x");
    }

    public Val blockY() {
        return special("%ctaid.y");
    }

    /** The address of the block's shared memory, which will have at least this size. */
    public Val shared(int bytes) {
        sharedBytes = Math.max(sharedBytes, bytes);
        return special("staged");
    }

    private Val special(String name) {
        Val result = register(Type.S32);
        emit("mov.u32", result, name);
        return result;
    }

    /** An immediate: the nearest float, or for an integer type the number, which must be whole. */
    public Val number(Type type, double value) {
        if (!type.isFloat() && value != Math.rint(value)) {
            throw new IllegalArgumentException(value + " is no " + type);
        }
        return switch (type) {
            case F32 -> bits(type, Float.floatToRawIntBits((float) value));
            case F64 -> bits(type, Double.doubleToRawLongBits(value));
            default -> bits(type, (long) value);
        };
    }

    /** A 32-bit integer immediate. */
    public Val number(int value) {
        return bits(Type.S32, value);
    }

    /** An immediate with the given low bits. */
    public Val bits(Type type, long bits) {
        String text = switch (type) {
            case F32 -> "0f" + HexFormat.of().toHexDigits((int) bits);
            case F64 -> "0d" + HexFormat.of().toHexDigits(bits);
            case S32 -> Integer.toString((int) bits);
            case U32 -> Integer.toUnsignedString((int) bits);
            case S64, U64 -> "0x" + Long.toHexString(bits);
            case PRED, F16 -> throw new IllegalArgumentException(type + " has no immediates");
        };
        return new Val(this, type, text);
    }

    /** A new register that starts with a value, to be {@linkplain Val#set set} later. */
    public Val variable(Val initial) {
        return compute(initial.type(), "mov." + initial.type().declared(), initial);
    }

    /** Emits an instruction that writes a new register. */
    public Val compute(Type result, String opcode, Val... sources) {
        Val target = register(result);
        emit(opcode, target, joined(List.of(sources)));
        return target;
    }

    /** Waits for the whole block. Every thread must get here, so no enclosing condition may depend on the thread. */
    public void barrier() {
        emit("bar.sync", 0);
    }

    /** Ends the threads for which a condition fails. Not for kernels that have barriers or shuffles. */
    public void exitUnless(Val condition) {
        body.append("    @!" + condition + " ret;\n");
    }

    public void when(Val condition, Runnable steps) {
        String end = newLabel();
        emit("@!" + condition + " bra", end);
        steps.run();
        body.append(end).append(":\n");
    }

    public void whileTrue(Supplier<Val> condition, Runnable steps) {
        String start = newLabel();
        body.append(start).append(":\n");
        when(condition.get(), () -> {
            steps.run();
            emit("bra", start);
        });
    }

    /** Counts up to a bound, which is excluded. The comparison is unsigned, so the last step may pass 2^31. */
    public void loop(Val from, Val to, Val step, Consumer<Val> steps) {
        Val index = variable(from);
        whileTrue(() -> index.below(to), () -> {
            steps.accept(index);
            index.set(index.add(step));
        });
    }

    /** Counts from 0 in steps of 1. */
    public void loop(Val to, Consumer<Val> steps) {
        loop(number(0), to, number(1), steps);
    }

    /**
     * Writes the first halves of some pieces of work, and then the second halves that these return. With the loads in
     * the first halves, their latencies overlap.
     */
    public void overlapped(int pieces, IntFunction<Runnable> start) {
        IntStream.range(0, pieces).mapToObj(start).toList().forEach(Runnable::run);
    }

    /** Leaves a remark in the text, for whoever reads it beside an assembler's log. */
    public void remark(String words) {
        body.append("    // ").append(words).append('\n');
    }

    Val register(Type type) {
        int index = registerCounts.merge(type.declared(), 1, Integer::sum) - 1;
        return new Val(this, type, "%" + type.declared() + "_" + index);
    }

    void emit(String opcode, Object... operands) {
        body.append("    ")
                .append(opcode)
                .append(' ')
                .append(joined(List.of(operands)))
                .append(";\n");
    }

    static String joined(List<?> operands) {
        StringJoiner text = new StringJoiner(", ");
        operands.forEach(operand -> text.add(operand.toString()));
        return text.toString();
    }

    private String newLabel() {
        return "L" + labels++;
    }
}
