package dev.tensite.cpu.simd;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.function.Consumer;

/** An int expression in a {@link Routine}. It is computed wherever it is used. */
@FunctionalInterface
interface Index {
    void push(CodeBuilder code);

    /** A local variable. */
    record Variable(int slot) implements Index {
        @Override
        public void push(CodeBuilder code) {
            code.iload(slot);
        }
    }

    static Index of(int constant) {
        return code -> code.loadConstant(constant);
    }

    default Index plus(Index other) {
        return with(other, CodeBuilder::iadd);
    }

    default Index plus(int constant) {
        return constant == 0 ? this : plus(of(constant));
    }

    default Index minus(Index other) {
        return with(other, CodeBuilder::isub);
    }

    default Index times(Index other) {
        return with(other, CodeBuilder::imul);
    }

    default Index times(int constant) {
        return times(of(constant));
    }

    default Index masked(int bits) {
        return with(of(bits), CodeBuilder::iand);
    }

    default Index min(Index other) {
        return with(other, "min");
    }

    /** For a value that is from 0 to {@code most} anyway. The compiler then knows that sums with it do not overflow. */
    default Index within(int most) {
        return with(of(0), "max").min(of(most));
    }

    private Index with(Index other, String function) {
        MethodTypeDesc type = MethodTypeDesc.of(ConstantDescs.CD_int, ConstantDescs.CD_int, ConstantDescs.CD_int);
        return with(other, code -> code.invokestatic(ConstantDescs.CD_Integer, function, type));
    }

    private Index with(Index other, Consumer<CodeBuilder> instruction) {
        return code -> {
            push(code);
            other.push(code);
            instruction.accept(code);
        };
    }
}
