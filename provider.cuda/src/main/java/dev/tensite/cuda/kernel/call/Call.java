package dev.tensite.cuda.kernel.call;

import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Parameter;
import java.util.List;

/**
 * A launch whose buffers have no addresses yet.
 *
 * @param spares routines with the same parameters that other extents would choose
 */
public record Call(Routine routine, Grid grid, Arguments arguments, List<Routine> spares) {
    public Call(Routine routine, Grid grid, Arguments arguments) {
        this(routine, grid, arguments, List.of());
    }

    public Kernel kernel() {
        return new Signed(routine, arguments.parameters());
    }

    public List<Kernel> spareKernels() {
        return spares.stream()
                .<Kernel>map(spare -> new Signed(spare, arguments.parameters()))
                .toList();
    }

    private record Signed(Routine routine, List<Parameter> parameters) implements Kernel {
        @Override
        public String name() {
            return routine.name();
        }

        @Override
        public String ptx() {
            Code code = new Code(parameters);
            routine.write(code);
            return code.module(name(), routine.threads(), routine.residentBlocks());
        }

        @Override
        public String toString() {
            return routine.toString();
        }
    }
}
