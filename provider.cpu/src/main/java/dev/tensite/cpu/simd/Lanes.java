package dev.tensite.cpu.simd;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** An expression for a vector of floats in a {@link Routine}. It is computed wherever it is used. */
@FunctionalInterface
interface Lanes {
    ClassDesc TYPE = ClassDesc.of(FloatVector.class.getName());

    ClassDesc VECTOR = ClassDesc.of(Vector.class.getName());
    ClassDesc MASK = ClassDesc.of(VectorMask.class.getName());
    ClassDesc SHUFFLE = ClassDesc.of(VectorShuffle.class.getName());

    void push(CodeBuilder code);

    /** A local variable, which the compiler keeps in a register. */
    record Variable(int slot) implements Lanes {
        @Override
        public void push(CodeBuilder code) {
            code.aload(slot);
        }
    }

    default Lanes plus(Lanes other) {
        return call("add", other);
    }

    default Lanes minus(Lanes other) {
        return call("sub", other);
    }

    default Lanes times(Lanes other) {
        return call("mul", other);
    }

    default Lanes max(Lanes other) {
        return call("max", other);
    }

    /** In each lane, the one whose number differs from its own in the given bits. */
    default Lanes exchanged(int bits) {
        if (bits == 0) {
            return this;
        }
        return code -> {
            push(code);
            code.loadConstant(constant("exchange", SHUFFLE, bits))
                    .invokevirtual(TYPE, "rearrange", MethodTypeDesc.of(TYPE, SHUFFLE));
        };
    }

    /** The replacement in the lanes whose number has a bit set, and this in the others. */
    default Lanes unlessBit(int bit, Lanes replacement) {
        return blend(replacement, code -> code.loadConstant(constant("having", MASK, bit)));
    }

    /** What a method of {@link VectorKernels} makes of a number, once. */
    private static ConstantDesc constant(String method, ClassDesc type, int number) {
        ConstantDesc maker = MethodHandleDesc.ofMethod(
                DirectMethodHandleDesc.Kind.STATIC,
                ClassDesc.of(VectorKernels.class.getName()),
                method,
                MethodTypeDesc.of(type, ConstantDescs.CD_int));
        return DynamicConstantDesc.ofNamed(ConstantDescs.BSM_INVOKE, method, type, maker, number);
    }

    /** This times a factor plus an addend, rounded once. */
    default Lanes fma(Lanes factor, Lanes addend) {
        return call("fma", factor, addend);
    }

    /** The replacement in the lanes where {@code smaller < larger}, and this in the others. */
    default Lanes unlessLess(Lanes smaller, Lanes larger, Lanes replacement) {
        return blend(replacement, code -> {
            smaller.push(code);
            larger.push(code);
            code.invokevirtual(TYPE, "lt", MethodTypeDesc.of(MASK, VECTOR));
        });
    }

    private Lanes blend(Lanes replacement, Consumer<CodeBuilder> mask) {
        return code -> {
            push(code);
            replacement.push(code);
            mask.accept(code);
            code.invokevirtual(TYPE, "blend", MethodTypeDesc.of(TYPE, VECTOR, MASK));
        };
    }

    private Lanes call(String method, Lanes... others) {
        List<ClassDesc> parameters = Collections.nCopies(others.length, VECTOR);
        return code -> {
            push(code);
            for (Lanes other : others) {
                other.push(code);
            }
            code.invokevirtual(TYPE, method, MethodTypeDesc.of(TYPE, parameters));
        };
    }
}
