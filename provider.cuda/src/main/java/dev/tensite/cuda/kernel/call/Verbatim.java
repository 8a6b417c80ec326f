package dev.tensite.cuda.kernel.call;

import dev.tensite.TensorMemory;
import dev.tensite.cuda.plan.Weight;
import dev.tensite.program.Constant;
import dev.tensite.program.Scope;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** A constant as it is. */
record Verbatim(Constant constant) implements Weight {
    @Override
    public Optional<Scope> scope() {
        return constant.scope();
    }

    @Override
    public long byteSize() {
        return constant.type().byteSize();
    }

    @Override
    public MemorySegment bytes() {
        return TensorMemory.view(constant.tensor());
    }
}
