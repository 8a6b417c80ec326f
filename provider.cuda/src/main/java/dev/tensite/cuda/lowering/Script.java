package dev.tensite.cuda.lowering;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.cuda.kernel.Bounds;
import dev.tensite.cuda.kernel.MapKernel;
import dev.tensite.cuda.kernel.call.Buffer;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.plan.IndexCheck;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.program.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The calls of a program so far, and the copies that every part of the lowering needs. */
final class Script {
    private final int multiprocessors;
    private final Placed status = Placed.fresh(ElementType.UINT8, Plan.STATUS_BYTES);
    private final List<Entry> entries = new ArrayList<>();
    private final List<IndexCheck> checks = new ArrayList<>();
    private final Set<Kernel> spares = new LinkedHashSet<>();
    private Optional<Node> current = Optional.empty();

    /** A call, and the node that it is for. */
    record Entry(Call call, Optional<Node> node) {}

    Script(int multiprocessors) {
        this.multiprocessors = multiprocessors;
    }

    static Placed fresh(TensorType type) {
        return Placed.fresh(type.elementType(), type.shape());
    }

    int multiprocessors() {
        return multiprocessors;
    }

    Placed status() {
        return status;
    }

    List<Entry> entries() {
        return entries;
    }

    List<IndexCheck> checks() {
        return checks;
    }

    /** Says which node the next calls are for. */
    void workFor(Node node) {
        current = Optional.of(node);
    }

    void add(Call call) {
        entries.add(new Entry(call, current));
        spares.addAll(call.spareKernels());
    }

    /** Notes the kernels of a call that other extents would make. */
    void addSpare(Call call) {
        spares.add(call.kernel());
        spares.addAll(call.spareKernels());
    }

    Set<Kernel> spares() {
        return spares;
    }

    /** Registers a check of the current node's indices. */
    Bounds bounds(int extent) {
        checks.add(new IndexCheck(current.orElseThrow().label(), extent));
        return new Bounds(status, checks.size(), extent);
    }

    /** Broadcasts the source into the target, and returns that. */
    Placed copy(Placed source, Placed target) {
        if (target.size() > 0) {
            ElementType bits = Elements.asBits(source.type());
            add(MapKernel.call(Epilogue.of(Optional.empty(), List.of(source.as(bits)), List.of(), target.as(bits))));
        }
        return target;
    }

    Placed copyOf(Placed source) {
        return copy(source, Placed.fresh(source.type(), source.shape()));
    }

    Placed rowMajor(Placed source) {
        return source.isRowMajor() ? source : copyOf(source);
    }

    /** Gives each output a buffer that it fills and that nothing else claims. Most have one already. */
    List<Placed> exported(List<Placed> outputs, List<Placed> inputs) {
        current = Optional.empty();
        Set<Buffer> claimed = inputs.stream().map(Placed::buffer).collect(Collectors.toCollection(HashSet::new));
        List<Placed> exported = new ArrayList<>();
        for (Placed output : outputs) {
            boolean fills = output.isRowMajor()
                    && output.buffer() instanceof Buffer.Room room
                    && room.bytes() == (long) output.size() * output.type().byteSize();
            exported.add(fills && claimed.add(output.buffer()) ? output : copyOf(output));
        }
        return exported;
    }
}
