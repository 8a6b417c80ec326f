package dev.tensite.cuda.kernel;

import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Axes;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;

/**
 * Elementwise steps between strided tensors, which also makes it the kernel for every copy. An epilogue that expects to be
 * given a value gets the element's position.
 */
public record MapKernel(int rank, Epilogue.Form epilogue) implements Routine {
    /** Up to three axes cost less than the wait for memory, and cover nearly every broadcast with one kernel. */
    private static final int LEAST_RANK = 3;

    public static Call call(Epilogue epilogue) {
        Epilogue merged = epilogue.with(
                Axes.merge(epilogue.tensors(), 0, epilogue.target().rank(), LEAST_RANK));
        Placed target = merged.target();
        Arguments arguments = new Arguments().space("elements", target.shape());
        Epilogue.Form form = merged.bind(arguments);
        Grid grid = Routine.gridFor(Math.ceilDiv(target.size(), form.unrolling()));
        return new Call(new MapKernel(target.rank(), form), grid, arguments);
    }

    @Override
    public String name() {
        return epilogue.steps().isEmpty() ? "copy" : "elementwise";
    }

    @Override
    public void write(Code code) {
        Space elements = new Space(code, "elements", rank);
        Val first = code.block().mulAdd(THREADS * epilogue.unrolling(), code.thread());
        code.exitUnless(first.below(elements.size()));
        // Neighbouring threads take neighbouring elements, so accesses coalesce at any alignment.
        code.overlapped(epilogue.unrolling(), piece -> {
            Val position = first.add(piece * THREADS);
            Epilogue.Pending element = epilogue.start(elements.coordinates(position), position.below(elements.size()));
            return epilogue.given().isPresent() ? () -> element.finish(position.to(Type.S64)) : element::finish;
        });
    }
}
