package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.program.Loop;
import dev.tensite.site.CallContext;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The loop primitive. */
final class Trips {
    private Trips() {}

    static List<Tensor> run(Loop loop, List<Tensor> operands, List<TensorType> results, CallContext context) {
        Schedule body = Schedule.repeated(loop.body());
        List<Tensor> arguments = new ArrayList<>(operands);
        List<TensorType> stackTypes = results.subList(loop.carried(), results.size());
        List<Elements> stacks = stackTypes.stream().map(Elements::allocate).toList();
        for (int trip = 0; trip < loop.trips(); trip++) {
            context.checkpoint();
            long position = loop.reverse() ? loop.trips() - 1 - trip : trip;
            for (int i = loop.carried(); i < loop.carried() + loop.sliced(); i++) {
                TensorType type = loop.body().inputs().get(i).type();
                MemorySegment whole = TensorMemory.view(operands.get(i));
                arguments.set(i, TensorMemory.adopt(type, whole.asSlice(position * type.byteSize(), type.byteSize())));
            }
            List<Tensor> outputs = body.run(arguments, context);
            for (int i = 0; i < outputs.size(); i++) {
                Tensor output = outputs.get(i);
                if (i < loop.carried()) {
                    arguments.set(i, output);
                } else {
                    Elements stack = stacks.get(i - loop.carried());
                    Elements.of(output).copyTo(0, stack, position * output.size(), output.size());
                }
            }
        }
        List<Tensor> outputs = new ArrayList<>();
        for (int i = 0; i < loop.carried(); i++) {
            // The last carried value may still be an operand, a slice of one, or a constant of the body.
            outputs.add(Movement.copy(arguments.get(i), results.get(i)));
        }
        for (int i = 0; i < stacks.size(); i++) {
            outputs.add(stacks.get(i).toTensor(stackTypes.get(i)));
        }
        return List.copyOf(outputs);
    }
}
