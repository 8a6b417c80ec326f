package dev.tensite.cpu.lowering;

import dev.tensite.ElementType;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.window.Convolutions;
import dev.tensite.program.Concat;
import dev.tensite.program.Conv;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Joins values. Where the results of convolutions are joined along their channels, each gets its room in the whole ahead of
 * time, and so needs no copy. A join of parts that already lie side by side in a wider one is a view of that.
 */
final class Concats {
    private static final int CHANNELS = 1;

    private final Assembly assembly;
    private final IdentityHashMap<Value, Placed> rooms = new IdentityHashMap<>();

    Concats(Assembly assembly) {
        this.assembly = assembly;
    }

    /** Gives out the rooms for a program. Later joins choose first, since they tend to contain the earlier ones. */
    void plan(Program program) {
        for (Node node : program.nodes().reversed()) {
            if (!(node.operation() instanceof Concat(int axis)) || axis != CHANNELS || !joinsConvolutions(node)) {
                continue;
            }
            Placed whole = rooms.computeIfAbsent(node.output(), _ -> roomForWhole(node));
            int done = 0;
            for (Value part : node.inputs()) {
                rooms.putIfAbsent(part, channels(whole, done, part));
                done += part.type().extent(CHANNELS);
            }
        }
    }

    private boolean joinsConvolutions(Node join) {
        boolean usual = join.output().type().elementType() == ElementType.FLOAT32
                && join.inputs().stream().allMatch(part -> part.type().size() > 0);
        return usual
                && (rooms.containsKey(join.output())
                        || join.inputs().stream()
                                .anyMatch(part -> part.producer()
                                        .filter(Concats::convolves)
                                        .isPresent()));
    }

    private static boolean convolves(Node node) {
        Operation operation = node.operation();
        return (operation instanceof WithEpilogue fused ? fused.anchor() : operation) instanceof Conv;
    }

    private Placed roomForWhole(Node join) {
        Placed first = rooms.get(join.input(0));
        if (first != null && liesInOrder(join, first)) {
            return channels(first, 0, join.output());
        }
        return Convolutions.roomFor(assembly, join.output().type());
    }

    private boolean liesInOrder(Node join, Placed first) {
        int done = 0;
        for (Value part : join.inputs()) {
            if (!channels(first, done, part).equals(rooms.get(part))) {
                return false;
            }
            done += part.type().extent(CHANNELS);
        }
        return true;
    }

    /** As many channels as a value has, from one of them on. */
    private static Placed channels(Placed whole, int first, Value value) {
        return whole.with(whole.layout().slice(CHANNELS, first, value.type().extent(CHANNELS)));
    }

    /** Where the convolution that computes a value should leave it: in a whole, or else in room of its own. */
    Placed roomFor(Value value) {
        Placed room = rooms.get(value);
        return room != null ? room : Convolutions.roomFor(assembly, value.type());
    }

    Placed join(Node node, int axis, List<Placed> parts) {
        Placed room = axis == CHANNELS && joinsConvolutions(node) ? rooms.get(node.output()) : null;
        Placed largest = Collections.max(parts, Comparator.comparingInt(Placed::size));
        Placed whole = room != null
                ? room
                : assembly.allocate(
                        largest.type(),
                        node.output().type().shape(),
                        largest.layout().order());
        int done = 0;
        for (Placed part : parts) {
            Placed target = whole.with(whole.layout().slice(axis, done, part.extent(axis)));
            if (!part.equals(target)) {
                assembly.once(List.of(part, target), () -> {
                    Pipelines.copy(assembly, part, target);
                    return target;
                });
            }
            done += part.extent(axis);
        }
        return whole;
    }
}
