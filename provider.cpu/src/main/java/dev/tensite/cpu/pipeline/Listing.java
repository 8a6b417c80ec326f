package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;

/** An expression as a list of steps, with a slot and a register for each of its parts. */
final class Listing {
    private final Assembly assembly;
    private final List<Placed> operands = new ArrayList<>();
    private final List<Region> scalars = new ArrayList<>();
    private final Pipeline.Step[] steps;
    private final int[] registers;
    private final boolean[] wide;

    Listing(Assembly assembly, Expression expression) {
        this.assembly = assembly;
        Expression root = Peepholes.simplify(Quantisers.join(expression, assembly), assembly.constants());
        if (root.arguments.isEmpty()) {
            root = root.wide ? Expression.apply(WideKernels.COPY, true, root) : Expression.apply(MapOp.COPY, root);
        }
        SequencedMap<Expression, Integer> uses = root.parts();
        Map<Expression, Integer> slots = new HashMap<>();
        List<Expression> computed = new ArrayList<>();
        for (Expression part : uses.keySet()) {
            if (part.operand != null) {
                slots.put(part, operands.size());
                operands.add(part.operand);
            } else if (!part.isTile()) {
                computed.add(part);
            }
        }
        steps = new Pipeline.Step[computed.size()];
        registers = new int[operands.size() + 1 + steps.length];
        wide = new boolean[registers.length];
        for (int i = 0; i < steps.length; i++) {
            slots.put(computed.get(i), operands.size() + 1 + i);
        }
        int[] remaining = new int[registers.length];
        for (Map.Entry<Expression, Integer> part : uses.entrySet()) {
            int slot = slots.computeIfAbsent(part.getKey(), _ -> operands.size());
            wide[slot] = part.getKey().wide;
            remaining[slot] = part.getValue();
        }
        assignRegisters(computed, slots, remaining);
    }

    /** Operands keep their registers; a step takes over the register of an intermediate result that it uses last. */
    private void assignRegisters(List<Expression> computed, Map<Expression, Integer> slots, int[] remaining) {
        BitSet takenFloats = new BitSet();
        BitSet takenLongs = new BitSet();
        for (int slot = 0; slot < operands.size(); slot++) {
            take(slot, wide[slot] ? takenLongs : takenFloats);
        }
        for (int i = 0; i < steps.length; i++) {
            Expression step = computed.get(i);
            int[] in = new int[3];
            for (int k = 0; k < step.arguments.size(); k++) {
                int slot = Objects.requireNonNull(slots.get(step.arguments.get(k)));
                Arrays.fill(in, k, in.length, slot);
                if (--remaining[slot] == 0 && slot > operands.size()) {
                    (wide[slot] ? takenLongs : takenFloats).clear(registers[slot]);
                }
            }
            int out = operands.size() + 1 + i;
            take(out, wide[out] ? takenLongs : takenFloats);
            Kernel kernel = step.op != null
                    ? assembly.kernels().get(new KernelSpec.Mapping(step.op, !step.scalars.isEmpty()))
                    : Objects.requireNonNull(step.kernel);
            steps[i] = new Pipeline.Step(kernel, out, in[0], in[1], in[2], step.scalars);
            step.scalars.forEach(scalar -> scalars.add(scalar.region()));
        }
    }

    private void take(int slot, BitSet taken) {
        registers[slot] = taken.nextClearBit(0);
        taken.set(registers[slot]);
    }

    boolean reads(Region region) {
        return scalars.contains(region)
                || operands.stream().anyMatch(operand -> operand.region().equals(region));
    }

    /** The layouts of the target and then of the operands, all with the target's axes in the given order. */
    Layout[] layouts(Placed target, int[] order) {
        int[] shape = target.shape();
        Layout[] layouts = new Layout[operands.size() + 1];
        layouts[0] = target.layout().select(order);
        for (int i = 0; i < operands.size(); i++) {
            layouts[i + 1] = operands.get(i).layout().broadcast(shape).select(order);
        }
        return layouts;
    }

    /** The operands that lie exactly as the target does, and are not also read in another way. */
    List<Region> overwritable(Layout[] layouts) {
        List<Region> regions = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            if (layouts[i + 1].merged().equals(layouts[0].merged())
                    && !regions.contains(operands.get(i).region())) {
                regions.add(operands.get(i).region());
            }
        }
        for (int i = 0; i < operands.size() && !regions.isEmpty(); i++) {
            if (!layouts[i + 1].merged().equals(layouts[0].merged())) {
                regions.remove(operands.get(i).region());
            }
        }
        regions.removeAll(scalars);
        return regions;
    }

    /** Makes the pipeline, and declares its memory as used by the next command. */
    Pipeline toPipeline(Region target, Layout[] layouts) {
        Matrix[] streams = new Matrix[operands.size()];
        for (int i = 0; i < streams.length; i++) {
            streams[i] = new Matrix(assembly.kernels(), operands.get(i).region(), layouts[i + 1]);
            assembly.use(operands.get(i).region());
        }
        scalars.forEach(assembly::use);
        assembly.use(target);
        Matrix result = new Matrix(assembly.kernels(), target, layouts[0]);
        return new Pipeline(assembly.geometry(), streams, result, steps, registers, wide, layouts[0].extent(-1));
    }
}
