package dev.tensite.cuda.lowering;

import dev.tensite.TensorType;
import dev.tensite.core.graph.BufferPlan;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Buffer;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.plan.Argument;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.plan.Launch;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.cuda.plan.Slot;
import dev.tensite.cuda.plan.Weight;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Gives every buffer of a script its address. A scratch buffer lives from the first call that names it to the last. */
final class Placement {
    /** Enough for the widest vector access. */
    private static final int SLOT_ALIGNMENT = 16;

    private final Map<Buffer, Long> offsets = new HashMap<>();
    private final Map<Weight, Integer> weights = new LinkedHashMap<>();
    private final BufferPlan scratch = new BufferPlan(Plan.ALIGNMENT);
    private long top;

    private Placement() {}

    static Plan plan(Script script, List<Placed> inputs, List<Placed> outputs) {
        Placement placement = new Placement();
        List<Slot> inputSlots = inputs.stream().map(placement::slot).toList();
        long status = placement.slot(script.status()).offset();
        List<Slot> outputSlots = outputs.stream().map(placement::slot).toList();
        placement.top = aligned(placement.top, Plan.ALIGNMENT);
        List<Launch> launches = placement.launches(script.entries());

        Set<Kernel> spares = new LinkedHashSet<>(script.spares());
        launches.forEach(launch -> spares.remove(launch.kernel()));
        return new Plan(
                inputSlots,
                status,
                outputSlots,
                placement.top + placement.scratch.size(),
                List.copyOf(placement.weights.keySet()),
                launches,
                List.copyOf(spares),
                List.copyOf(script.checks()));
    }

    private Slot slot(Placed tensor) {
        Slot slot = new Slot(TensorType.of(tensor.type(), tensor.shape()), aligned(top, SLOT_ALIGNMENT));
        offsets.put(tensor.buffer(), slot.offset());
        top = slot.offset() + slot.type().byteSize();
        return slot;
    }

    private List<Launch> launches(List<Script.Entry> entries) {
        Map<Buffer, Script.Entry> lastUses = new HashMap<>();
        entries.forEach(entry -> buffersOf(entry.call()).forEach(buffer -> lastUses.put(buffer, entry)));
        lastUses.keySet().removeAll(offsets.keySet());
        // A model's layers repeat their kernels, and a plan should hold each once.
        Map<Kernel, Kernel> kernels = new HashMap<>();
        List<Launch> launches = new ArrayList<>();
        for (Script.Entry entry : entries) {
            Call call = entry.call();
            List<Argument> arguments =
                    call.arguments().values().stream().map(this::resolve).toList();
            Kernel kernel = kernels.computeIfAbsent(call.kernel(), first -> first);
            launches.add(new Launch(kernel, call.grid(), call.routine().threads(), arguments, entry.node()));
            for (Buffer buffer : buffersOf(call)) {
                if (buffer instanceof Buffer.Room && lastUses.remove(buffer, entry)) {
                    scratch.release(Objects.requireNonNull(offsets.get(buffer)) - top);
                }
            }
        }
        return List.copyOf(launches);
    }

    private static List<Buffer> buffersOf(Call call) {
        List<Buffer> buffers = new ArrayList<>();
        for (Arguments.Given given : call.arguments().values()) {
            if (given instanceof Arguments.Pointer(Placed tensor)) {
                buffers.add(tensor.buffer());
            }
        }
        return buffers;
    }

    private Argument resolve(Arguments.Given given) {
        return switch (given) {
            case Arguments.Known(Argument argument) -> argument;
            case Arguments.Pointer(Placed tensor) -> address(tensor);
        };
    }

    private Argument address(Placed tensor) {
        long within = (long) tensor.offset() * tensor.type().byteSize();
        return switch (tensor.buffer()) {
            case Buffer.Stored(Weight weight) ->
                new Argument.InWeight(weights.computeIfAbsent(weight, _ -> weights.size()), within);
            case Buffer.Room room ->
                new Argument.InArena(offsets.computeIfAbsent(room, _ -> top + scratch.reserve(room.bytes())) + within);
        };
    }

    private static long aligned(long offset, int alignment) {
        return Math.ceilDiv(offset, alignment) * alignment;
    }
}
