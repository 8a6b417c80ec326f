package dev.tensite.cpu.simd;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** An expression for a vector of floats in a {@link Routine}. It is computed wherever it is used. */
@FunctionalInterface
interface Lanes {
    ClassDesc TYPE = ClassDesc.of(FloatVector.class.getName());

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

    default Lanes max(Lanes other) {
        return call("max", other);
    }

    /** In each lane, the one whose number differs from its own in the given bits, which are at most 3. */
    default Lanes exchanged(int bits) {
        ClassDesc shuffle = ClassDesc.of(VectorShuffle.class.getName());
        return bits == 0
                ? this
                : code -> {
                    push(code);
                    code.getstatic(ClassDesc.of(VectorKernels.class.getName()), "EXCHANGE_" + bits, shuffle)
                            .invokevirtual(TYPE, "rearrange", MethodTypeDesc.of(TYPE, shuffle));
                };
    }

    /** This times a factor plus an addend, rounded once. */
    default Lanes fma(Lanes factor, Lanes addend) {
        return call("fma", factor, addend);
    }

    /** The replacement in the lanes where {@code smaller < larger}, and this in the others. */
    default Lanes unlessLess(Lanes smaller, Lanes larger, Lanes replacement) {
        ClassDesc vector = ClassDesc.of(Vector.class.getName());
        ClassDesc mask = ClassDesc.of(VectorMask.class.getName());
        return code -> {
            push(code);
            replacement.push(code);
            smaller.push(code);
            larger.push(code);
            code.invokevirtual(TYPE, "lt", MethodTypeDesc.of(mask, vector))
                    .invokevirtual(TYPE, "blend", MethodTypeDesc.of(TYPE, vector, mask));
        };
    }

    private Lanes call(String method, Lanes... others) {
        List<ClassDesc> parameters = Collections.nCopies(others.length, ClassDesc.of(Vector.class.getName()));
        return code -> {
            push(code);
            for (Lanes other : others) {
                other.push(code);
            }
            code.invokevirtual(TYPE, method, MethodTypeDesc.of(TYPE, parameters));
        };
    }
}
