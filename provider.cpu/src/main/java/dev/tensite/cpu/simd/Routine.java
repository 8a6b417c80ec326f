package dev.tensite.cpu.simd;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_VarHandle;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import jdk.incubator.vector.VectorSpecies;

/**
 * Writes a kernel as bytecode. Vectors stay in registers only as local variables of one method, so a kernel that holds
 * many has to be written out. With this class, loops in the writer do that: they run once, and only those made by
 * {@link #loop} are in the kernel.
 */
final class Routine {
    static final int LANES = VectorKernels.SPECIES.length();

    private static final ClassDesc ARGUMENTS = describe(Arguments.class);
    private static final ClassDesc BLOCK = describe(Block.class);
    private static final ClassDesc SPECIES = describe(VectorSpecies.class);
    private static final ClassDesc FLOATS = CD_float.arrayType();

    /** One of the blocks of {@link Arguments}, read into local variables. */
    record Rows(int array, Index offset, Index stride) {}

    private final CodeBuilder code;

    private Routine(CodeBuilder code) {
        this.code = code;
    }

    /** Defines a kernel class, which shows in profiles under the given name, and instantiates it. */
    static Kernel define(String name, Consumer<Routine> body) {
        byte[] bytes = ClassFile.of().build(ClassDesc.of(Routine.class.getPackageName(), name), type -> {
            type.withFlags(ClassFile.ACC_FINAL).withInterfaceSymbols(describe(Kernel.class));
            type.withMethodBody(
                    INIT_NAME,
                    MTD_void,
                    ClassFile.ACC_PUBLIC,
                    code -> code.aload(0)
                            .invokespecial(CD_Object, INIT_NAME, MTD_void)
                            .return_());
            type.withMethodBody("run", MethodTypeDesc.of(CD_void, ARGUMENTS), ClassFile.ACC_PUBLIC, code -> {
                body.accept(new Routine(code));
                code.return_();
            });
        });
        try {
            Class<?> defined =
                    MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            return (Kernel) defined.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make the kernel " + name, e);
        }
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.of(type.getName());
    }

    /** An int field of the arguments. */
    Index argument(String name) {
        return let(c -> c.aload(1).getfield(ARGUMENTS, name, CD_int));
    }

    /** A block of the arguments. */
    Rows rows(String name) {
        int array = code.allocateLocal(TypeKind.REFERENCE);
        code.aload(1)
                .getfield(ARGUMENTS, name, BLOCK)
                .getfield(BLOCK, "floats", FLOATS)
                .astore(array);
        return new Rows(array, let(field(name, "offset")), let(field(name, "stride")));
    }

    private static Index field(String block, String name) {
        return code -> code.aload(1).getfield(ARGUMENTS, block, BLOCK).getfield(BLOCK, name, CD_int);
    }

    /** The elements of {@link Arguments#offsets}. */
    UnaryOperator<Index> offsets() {
        int array = code.allocateLocal(TypeKind.REFERENCE);
        code.aload(1).getfield(ARGUMENTS, "offsets", CD_int.arrayType()).astore(array);
        return at -> c -> {
            c.aload(array);
            at.push(c);
            c.iaload();
        };
    }

    Index.Variable let(Index value) {
        Index.Variable variable = new Index.Variable(code.allocateLocal(TypeKind.INT));
        set(variable, value);
        return variable;
    }

    Lanes.Variable hold(Lanes value) {
        Lanes.Variable variable = new Lanes.Variable(code.allocateLocal(TypeKind.REFERENCE));
        set(variable, value);
        return variable;
    }

    void set(Index.Variable variable, Index value) {
        value.push(code);
        code.istore(variable.slot());
    }

    void set(Lanes.Variable variable, Lanes value) {
        value.push(code);
        code.astore(variable.slot());
    }

    /** The vector that starts at a position of a block's array. */
    static Lanes load(Rows rows, Index at) {
        return code -> {
            species(code).aload(rows.array);
            at.push(code);
            code.invokestatic(Lanes.TYPE, "fromArray", MethodTypeDesc.of(Lanes.TYPE, SPECIES, FLOATS, CD_int));
        };
    }

    /** The element at a position of a block's array, in every lane. */
    static Lanes broadcast(Rows rows, Index at) {
        return code -> {
            species(code).aload(rows.array);
            at.push(code);
            code.faload().invokestatic(Lanes.TYPE, "broadcast", MethodTypeDesc.of(Lanes.TYPE, SPECIES, CD_float));
        };
    }

    /** A float field of the arguments, in every lane. */
    private Lanes everywhere(String name) {
        return hold(c -> species(c)
                .aload(1)
                .getfield(ARGUMENTS, name, CD_float)
                .invokestatic(Lanes.TYPE, "broadcast", MethodTypeDesc.of(Lanes.TYPE, SPECIES, CD_float)));
    }

    /** Keeps results within the bounds of the arguments, if those ask for it. */
    void clamp(List<Lanes.Variable> results) {
        ifSet("clamps", () -> {
            Lanes low = everywhere("low");
            results.forEach(result -> set(result, result.unlessLess(result, low, low)));
            Lanes high = everywhere("high");
            results.forEach(result -> set(result, result.unlessLess(high, result, high)));
        });
    }

    private static CodeBuilder species(CodeBuilder code) {
        return code.getstatic(describe(VectorKernels.class), "SPECIES", SPECIES);
    }

    void store(Rows rows, Index at, Lanes value) {
        value.push(code);
        code.aload(rows.array);
        at.push(code);
        code.invokevirtual(Lanes.TYPE, "intoArray", MethodTypeDesc.of(CD_void, FLOATS, CD_int));
    }

    /** Counts from {@code from} up to, and not including, {@code end}. */
    void loop(Index from, Index end, int step, Consumer<Index> body) {
        Index.Variable counter = let(from);
        Label top = code.newBoundLabel();
        ifLess(counter, end, () -> {
            body.accept(counter);
            code.iinc(counter.slot(), step).goto_(top);
        });
    }

    /** Counts whole steps through a length of at least one. The last moves back to be whole, and so repeats some work. */
    void loopBack(Index length, int step, Consumer<Index> body) {
        loop(Index.of(0), length, step, next -> body.accept(let(next.min(length.plus(-step)))));
    }

    /**
     * Starts every row of a tile of sums from one row of a block.
     *
     * @param columns how far from the start of a row each vector lies
     */
    void startFrom(Rows start, Index at, IntFunction<Index> columns, Lanes.Variable[][] sums) {
        for (int vector = 0; vector < sums[0].length; vector++) {
            Lanes first = hold(load(start, at.plus(columns.apply(vector))));
            for (Lanes.Variable[] row : sums) {
                row[vector] = hold(first);
            }
        }
    }

    /** Clamps a tile of sums if the arguments ask for it, and stores it. */
    void finish(Rows out, Index first, IntFunction<Index> columns, Lanes.Variable[][] sums) {
        clamp(Stream.of(sums).flatMap(Stream::of).toList());
        Index.Variable at = let(first);
        for (Lanes.Variable[] row : sums) {
            for (int vector = 0; vector < row.length; vector++) {
                store(out, at.plus(columns.apply(vector)), row[vector]);
            }
            set(at, at.plus(out.stride()));
        }
    }

    /** The place of a vector in a row without overlaps. */
    static Index sideBySide(int vector) {
        return Index.of(vector * LANES);
    }

    /**
     * Without a test before it, the compiler can move the loop's bounds checks out of the loop around it too. That one
     * has to be a {@link #loop}: of two such as this, the compiler optimises neither.
     */
    void loopAtLeastOnce(Index from, Index end, int step, Consumer<Index> body) {
        Index.Variable counter = let(from);
        Label top = code.newBoundLabel();
        body.accept(counter);
        code.iinc(counter.slot(), step);
        counter.push(code);
        end.push(code);
        code.if_icmplt(top);
    }

    void ifLess(Index smaller, Index larger, Runnable body) {
        unless(Opcode.IF_ICMPGE, smaller, larger, body);
    }

    void ifAtMost(Index smaller, Index larger, Runnable body) {
        unless(Opcode.IF_ICMPGT, smaller, larger, body);
    }

    /** Runs the body if a boolean field of the arguments is set. */
    void ifSet(String name, Runnable body) {
        Index flag = c -> c.aload(1).getfield(ARGUMENTS, name, ConstantDescs.CD_boolean);
        unless(Opcode.IF_ICMPEQ, flag, Index.of(0), body);
    }

    private void unless(Opcode comparison, Index left, Index right, Runnable body) {
        Label after = code.newLabel();
        left.push(code);
        right.push(code);
        code.branch(comparison, after);
        body.run();
        code.labelBinding(after);
    }

    /** Keeps later loads behind earlier ones, on x86, where that takes no instruction. */
    void orderLoads() {
        if (Geometry.IS_X86) {
            code.invokestatic(CD_VarHandle, "loadLoadFence", MTD_void);
        }
    }

    /**
     * Makes the compiler finish the arithmetic so far before it goes on. Left alone it may load many operands first, run
     * out of registers, and halve the speed. This is a branch that is never taken: compiled code leaves for the
     * interpreter there, and so must have every variable ready.
     *
     * @param position something that changes with each trip of the loop
     * @param never a value that it does not take, and that no other barrier has. If the compiler can tell, there is none
     * @param used vectors that get a further use. A broadcast that has only one is not joined with its load
     */
    void finishArithmetic(Index position, int never, List<Lanes> used) {
        unless(Opcode.IF_ICMPNE, position, Index.of(never), () -> {
            code.nop();
            for (Lanes vector : used) {
                vector.push(code);
                code.pop();
            }
        });
        orderLoads();
    }
}
