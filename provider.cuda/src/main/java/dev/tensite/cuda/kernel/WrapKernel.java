package dev.tensite.cuda.kernel;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;

/** Checks indices and makes them positive. */
public record WrapKernel() implements Routine {
    /** Both tensors are row-major. */
    public static Call call(Placed indices, Bounds bounds, Placed target) {
        Arguments arguments = new Arguments()
                .integer("count", target.size())
                .pointer("indices", indices)
                .pointer("out", target);
        return new Call(new WrapKernel(), Routine.gridFor(target.size()), bounds.bind(arguments));
    }

    @Override
    public String name() {
        return "wrap_index";
    }

    @Override
    public void write(Code code) {
        Val item = Routine.item(code, code.integer("count"));
        Val index = Elements.array(code, "indices", ElementType.INT64).at(item).load();
        Elements.array(code, "out", ElementType.INT64)
                .at(item)
                .store(Bounds.check(index).position().to(Type.S64));
    }
}
