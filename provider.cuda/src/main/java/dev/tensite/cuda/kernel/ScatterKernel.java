package dev.tensite.cuda.kernel;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.kernel.scalar.Folds;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Memory;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;
import java.util.List;
import java.util.Optional;

/**
 * Applies updates in place. Each element of the target has one thread that owns it, and every thread reads all indices in
 * order, so repeated indices give the defined result without atomics.
 */
public record ScatterKernel(ElementType type, Optional<Fold> fold) implements Routine {
    /** More threads than this would mostly read indices that are not theirs. */
    private static final int USEFUL_THREADS = 1 << 15;

    /** All tensors are row-major, and the positions are checked. */
    public static Call call(Optional<Fold> fold, Placed positions, Placed updates, Placed target) {
        int slice = target.size(1, target.rank());
        int owners = Integer.highestOneBit(Math.clamp(USEFUL_THREADS / slice, 1, target.extent(0)));
        Arguments arguments = new Arguments()
                .space("threads", owners, slice)
                .integer("owner_mask", owners - 1)
                .integer("slice", slice)
                .integer("count", positions.size())
                .pointer("positions", positions)
                .pointer("updates", updates)
                .pointer("out", target);
        ElementType type = fold.isPresent() ? target.type() : Elements.asBits(target.type());
        return new Call(new ScatterKernel(type, fold), Routine.gridFor(owners * slice), arguments);
    }

    @Override
    public String name() {
        return "scatter";
    }

    @Override
    public void write(Code code) {
        Space threads = new Space(code, "threads", 2);
        List<Val> coordinates = threads.coordinates(Routine.item(code, threads.size()));
        Val owner = coordinates.getFirst();
        Val element = coordinates.getLast();
        Val slice = code.integer("slice");
        code.loop(code.integer("count"), update -> {
            Val position = Elements.array(code, "positions", ElementType.INT64)
                    .at(update)
                    .load()
                    .to(Type.S32);
            code.when(position.and(code.integer("owner_mask")).eq(owner), () -> {
                Memory target = Elements.array(code, "out", type).at(position.mulAdd(slice, element));
                Val value = Elements.array(code, "updates", type)
                        .at(update.mulAdd(slice, element))
                        .load();
                target.store(
                        fold.map(how -> folded(how, target.reload(), value)).orElse(value));
            });
        });
    }

    private Val folded(Fold how, Val held, Val update) {
        return Elements.narrow(type, Folds.apply(how, Elements.widen(type, held), Elements.widen(type, update)));
    }
}
