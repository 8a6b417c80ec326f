package dev.tensite.cpu.lowering;

import dev.tensite.TensorType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.command.Script;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A counted loop. Its body is part of the same plan, so a trip allocates nothing and weights stay packed. */
final class Loops {
    private final Assembly assembly;
    private final Loop loop;
    private final List<Placed> carried = new ArrayList<>();
    private final List<Slicing> sliced = new ArrayList<>();
    private final List<Slicing> stacked = new ArrayList<>();

    /** A row-major tensor {@code [trips, ...]}, and the row-major value that holds the slice of the current trip. */
    private record Slicing(Placed whole, Placed part) {
        void read(Frame frame, int trip) {
            int size = part.size();
            System.arraycopy(array(whole, frame), whole.start() + trip * size, array(part, frame), part.start(), size);
        }

        void write(Frame frame, int trip) {
            int size = part.size();
            System.arraycopy(array(part, frame), part.start(), array(whole, frame), whole.start() + trip * size, size);
        }

        private static Object array(Placed value, Frame frame) {
            return value.region().array(frame);
        }
    }

    Loops(Assembly assembly, Loop loop) {
        this.assembly = assembly;
        this.loop = loop;
    }

    /** Appends the loop, given a function that appends its body for some inputs. */
    List<Placed> append(Node node, List<Placed> operands, UnaryOperator<List<Placed>> body) {
        List<Placed> inputs = new ArrayList<>(operands);
        for (int i = 0; i < loop.carried(); i++) {
            carried.add(Pipelines.rearrange(
                    assembly, operands.get(i), Axes.natural(operands.get(i).rank())));
            inputs.set(i, carried.getLast());
        }
        List<Placed> results = new ArrayList<>(carried);
        for (Value output :
                node.outputs().subList(loop.carried(), node.outputs().size())) {
            results.add(allocate(output.type()));
        }
        if (loop.trips() == 0) {
            return results;
        }
        for (int i = loop.carried(); i < loop.carried() + loop.sliced(); i++) {
            Placed part = allocate(loop.body().inputs().get(i).type());
            inputs.set(i, part);
            if (part.size() > 0) {
                sliced.add(new Slicing(Pipelines.rowMajor(assembly, operands.get(i)), part));
            }
        }
        // What is written or read between trips is in use from before the first until after the last.
        results.forEach(result -> assembly.use(result.region()));
        useAll(sliced);
        Script script = assembly.repeated(() -> handOn(body.apply(inputs), results));
        results.forEach(result -> assembly.use(result.region()));
        useAll(sliced);
        useAll(stacked);
        assembly.workFor(null);
        assembly.add("loop", repeat(loop, script, sliced.toArray(new Slicing[0]), stacked.toArray(new Slicing[0])));
        return results;
    }

    private Placed allocate(TensorType type) {
        return assembly.allocate(type.elementType(), type.shape());
    }

    private void useAll(List<Slicing> slicings) {
        slicings.forEach(slicing -> assembly.use(slicing.whole.region(), slicing.part.region()));
    }

    /** Moves the body's outputs to where the next trip and the stacking expect them. */
    private void handOn(List<Placed> outputs, List<Placed> results) {
        List<Placed> detached = new ArrayList<>();
        for (Placed output : outputs) {
            // An output may be a view of a carried value, which is about to be overwritten.
            boolean isCarried =
                    carried.stream().anyMatch(value -> value.region().equals(output.region()));
            detached.add(isCarried ? Pipelines.rearrange(assembly, output, Axes.natural(output.rank())) : output);
        }
        for (int i = 0; i < outputs.size(); i++) {
            if (i < carried.size()) {
                Pipelines.copy(assembly, detached.get(i), carried.get(i));
            } else if (outputs.get(i).size() > 0) {
                stacked.add(new Slicing(results.get(i), Pipelines.rowMajor(assembly, detached.get(i))));
            }
        }
        useAll(stacked);
    }

    private static Command repeat(Loop loop, Script body, Slicing[] sliced, Slicing[] stacked) {
        return frame -> {
            for (int count = 0; count < loop.trips(); count++) {
                frame.context().checkpoint();
                int trip = loop.reverse() ? loop.trips() - 1 - count : count;
                for (Slicing slicing : sliced) {
                    slicing.read(frame, trip);
                }
                body.run(frame);
                for (Slicing slicing : stacked) {
                    slicing.write(frame, trip);
                }
            }
        };
    }
}
