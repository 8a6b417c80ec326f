package dev.tensite.cuda.kernel;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;

/**
 * The check of indices against an extent.
 *
 * @param status the plan's status
 * @param number what a failure leaves there, from 1
 */
public record Bounds(Placed status, int number, int extent) {
    Arguments bind(Arguments arguments) {
        return arguments.pointer("status", status).integer("check", number).integer("extent", extent);
    }

    /** An index as a position, which is 0 unless the index is sound. */
    record Checked(Val position, Val sound) {}

    /** The first thread to meet a bad index records it. */
    static Checked check(Val index) {
        Code code = index.code();
        Val extent = code.integer("extent").to(Type.S64);
        Val wrapped = index.lt(0).select(index.add(extent), index);
        Val sound = wrapped.below(extent);
        code.when(sound.not(), () -> {
            Val first = Elements.array(code, "status", ElementType.INT32).claim(code.integer("check"));
            Elements.array(code, "status", ElementType.INT64).at(1).storeIf(first, index);
        });
        return new Checked(sound.select(wrapped.to(Type.S32), code.number(0)), sound);
    }
}
