package dev.tensite.cpu.lowering;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.memory.Codec;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.program.Constant;
import dev.tensite.program.Node;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Where values are tensors: a program's inputs and outputs, and nodes that the reference interpreter computes. */
final class Boundary {
    /** Smaller tensors are copied to and from the arena, which costs less than an array of their own does. */
    private static final int LARGE = 4096;

    private final Assembly assembly;

    Boundary(Assembly assembly) {
        this.assembly = assembly;
    }

    /**
     * An input for the commands of a program.
     *
     * @param onlyMultiplied whether it is only ever an operand of matrix products, which can read it where it lies
     */
    Placed input(int index, TensorType type, boolean onlyMultiplied) {
        if (onlyMultiplied && isLarge(type)) {
            int slot = assembly.attach(frame -> TensorMemory.floats(frame.input(index)));
            return new Placed(
                    Region.borrowed(slot, (int) type.size()), ElementType.FLOAT32, Layout.rowMajor(type.shape()));
        }
        Placed target = assembly.allocate(type.elementType(), type.shape());
        assembly.add("input", frame -> load(frame, frame.input(index), target), target.region());
        return target;
    }

    void output(int index, Placed value, TensorType type) {
        Placed source = dense(value);
        Region region = source.region();
        if (!isLarge(type) || !region.isInArena() || assembly.isKept(region) || region.size() != source.size()) {
            assembly.add("output", frame -> frame.output(index, store(frame, source, type)), region);
            return;
        }
        // The commands compute it in the array that the caller gets.
        assembly.moveOut(region);
        Command handOver = frame -> {
            MemorySegment elements = MemorySegment.ofArray(region.floats(frame));
            frame.output(index, TensorMemory.adopt(type, elements.asSlice(0, type.byteSize())));
        };
        assembly.add("output", handOver, region);
    }

    private static boolean isLarge(TensorType type) {
        return type.elementType() == ElementType.FLOAT32
                && type.size() >= LARGE
                && type.size() < Integer.MAX_VALUE - 4 * Block.SLACK;
    }

    Placed interpret(Node node, List<Placed> operands) {
        List<Function<Frame, Tensor>> arguments = new ArrayList<>();
        List<Region> regions = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            Constant constant = node.input(i).constant().orElse(null);
            if (constant != null) {
                Tensor tensor = assembly.constants().tensor(constant);
                arguments.add(_ -> tensor);
            } else {
                Placed source = dense(operands.get(i));
                TensorType type = node.input(i).type();
                arguments.add(frame -> store(frame, source, type));
                regions.add(source.region());
            }
        }
        TensorType type = node.output().type();
        Placed target = assembly.allocate(type.elementType(), type.shape());
        regions.add(target.region());
        Command command = frame -> {
            List<Tensor> tensors =
                    arguments.stream().map(argument -> argument.apply(frame)).toList();
            List<Tensor> results =
                    Interpreter.evaluate(node.operation(), tensors, List.of(type), node.label(), frame.context());
            load(frame, results.getFirst(), target);
        };
        assembly.addMiss("reference", command, regions.toArray(new Region[0]));
        return target;
    }

    private Placed dense(Placed value) {
        return value.size() == 0 ? assembly.allocate(value.type(), value.shape()) : Pipelines.rowMajor(assembly, value);
    }

    private static void load(Frame frame, Tensor tensor, Placed target) {
        Region region = target.region();
        Codec codec = frame.scratch(0).codec;
        codec.read(TensorMemory.view(tensor), target.type(), 0, region.array(frame), region.base(), region.size());
    }

    private static Tensor store(Frame frame, Placed source, TensorType type) {
        return Codec.write(type, source.region().array(frame), source.start());
    }
}
