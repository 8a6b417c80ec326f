package dev.tensite.cpu.lowering;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.Chain;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.Interpolate;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.composite.SquaredDeviation;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.cpu.attention.AttentionHeads;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.memory.Codec;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.pipeline.Epilogue;
import dev.tensite.cpu.pipeline.Expression;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.pipeline.Translation;
import dev.tensite.cpu.pipeline.Typed;
import dev.tensite.cpu.product.MatMuls;
import dev.tensite.cpu.rows.Deviations;
import dev.tensite.cpu.rows.NormRows;
import dev.tensite.cpu.rows.Ranking;
import dev.tensite.cpu.rows.Reductions;
import dev.tensite.cpu.rows.Scans;
import dev.tensite.cpu.rows.SoftmaxRows;
import dev.tensite.cpu.window.Convolutions;
import dev.tensite.cpu.window.Pools;
import dev.tensite.program.Concat;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Gather;
import dev.tensite.program.Iota;
import dev.tensite.program.Loop;
import dev.tensite.program.MatMul;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Pad;
import dev.tensite.program.Program;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.Scan;
import dev.tensite.program.Scatter;
import dev.tensite.program.Sort;
import dev.tensite.program.Value;
import dev.tensite.program.View;
import dev.tensite.program.WindowReduce;
import dev.tensite.program.WrapIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Appends the commands of a program to an assembly. */
public final class Translator {
    private final Assembly assembly;
    private final Movement movement;
    private final Concats concats;
    private final Lookups lookups;
    private final Boundary boundary;

    private Translator(Assembly assembly) {
        this.assembly = assembly;
        movement = new Movement(assembly);
        concats = new Concats(assembly);
        lookups = new Lookups(assembly);
        boundary = new Boundary(assembly);
    }

    /** Appends commands that read a frame's inputs, compute the program, and set the frame's outputs. */
    public static void translate(Program program, Assembly assembly) {
        new Translator(assembly).translate(program);
    }

    private void translate(Program program) {
        @Nullable Placed[] values = new Placed[program.values().size()];
        Invariants invariants = new Invariants(program);
        assembly.prologue(() -> {
            for (Node node : invariants.nodes()) {
                int original = invariants.original(node.output());
                if (original == node.output().id()) {
                    append(node, values);
                }
                values[node.output().id()] = values[original];
            }
        });
        assembly.workFor(null);
        BitSet readOtherwise = readOtherThanByProducts(program);
        List<Placed> inputs = new ArrayList<>();
        for (Value input : program.inputs()) {
            inputs.add(boundary.input(inputs.size(), input.type(), !readOtherwise.get(input.id())));
        }
        List<Placed> outputs = complete(program, inputs, values);
        assembly.workFor(null);
        for (int i = 0; i < outputs.size(); i++) {
            boundary.output(i, outputs.get(i), program.outputs().get(i).type());
        }
    }

    /** The ids of the values that are more than an operand of matrix products. */
    private static BitSet readOtherThanByProducts(Program program) {
        BitSet ids = new BitSet();
        program.outputs().forEach(output -> ids.set(output.id()));
        for (Node node : program.nodes()) {
            Operation operation = node.operation() instanceof WithEpilogue fused ? fused.anchor() : node.operation();
            for (int i = operation instanceof MatMul ? 2 : 0; i < node.inputs().size(); i++) {
                ids.set(node.input(i).id());
            }
        }
        return ids;
    }

    private List<Placed> inline(Program program, List<Placed> inputs) {
        return complete(program, inputs, new Placed[program.values().size()]);
    }

    /** Appends the nodes whose results are not among the values yet. */
    private List<Placed> complete(Program program, List<Placed> inputs, @Nullable Placed[] values) {
        for (int i = 0; i < inputs.size(); i++) {
            values[program.inputs().get(i).id()] = inputs.get(i);
        }
        concats.plan(program);
        for (Node node : program.nodes()) {
            if (values[node.outputs().getFirst().id()] == null) {
                append(node, values);
            }
        }
        return lookUp(program.outputs(), values);
    }

    private void append(Node node, @Nullable Placed[] values) {
        assembly.workFor(node);
        List<Placed> operands = lookUp(node.inputs(), values);
        List<Placed> results = node.operation() instanceof Loop loop
                ? new Loops(assembly, loop).append(node, operands, given -> inline(loop.body(), given))
                : List.of(compute(node, operands));
        for (int i = 0; i < results.size(); i++) {
            values[node.outputs().get(i).id()] = results.get(i);
        }
    }

    private static List<Placed> lookUp(List<Value> wanted, @Nullable Placed[] values) {
        List<Placed> found = new ArrayList<>(wanted.size());
        for (Value value : wanted) {
            Placed placed = values[value.id()];
            if (placed == null) {
                TensorType type = value.type();
                placed = new Placed(
                        Region.of(value.constant().orElseThrow()), type.elementType(), Layout.rowMajor(type.shape()));
                values[value.id()] = placed;
            }
            found.add(placed);
        }
        return found;
    }

    private Placed compute(Node node, List<Placed> operands) {
        Operation operation = node.operation();
        TensorType type = node.output().type();
        boolean checksIndices = operation instanceof Gather || operation instanceof Scatter;
        if (type.size() == 0 && !checksIndices) {
            return assembly.allocate(type.elementType(), type.shape());
        }
        boolean anyEmpty = false;
        for (Placed operand : operands) {
            anyEmpty |= operand.size() == 0;
        }
        boolean usual = !anyEmpty || operation instanceof Concat;
        Placed result = usual ? withKernels(node, operands, type) : null;
        if (result != null) {
            return result;
        }
        return operation instanceof Composite composite
                ? inline(decomposition(composite, node), operands).getFirst()
                : boundary.interpret(node, operands);
    }

    /** Returns null, having appended nothing, if the site has no kernel for the node. */
    private @Nullable Placed withKernels(Node node, List<Placed> operands, TensorType type) {
        int[] shape = type.shape();
        if (node.operation() instanceof Iota iota) {
            return lookups.iota(iota.count());
        }
        Placed first = operands.getFirst();
        boolean narrow = !first.region().isWide();
        return switch (node.operation()) {
            case Elementwise step -> evaluate(Translation.step(step, typed(operands)), operands, shape);
            case Chain chain -> evaluate(Translation.chain(chain, typed(operands)), operands, shape);
            case WithEpilogue fused -> withEpilogue(fused, operands, node.output());
            case View view -> movement.view(view, first);
            case Reshape _ -> movement.reshape(first, shape);
            case Concat concat -> concats.join(node, concat.axis(), operands);
            case Pad pad -> movement.pad(pad, first, operands.get(1), shape);
            case WrapIndex wrap -> lookups.wrap(first, wrap.extent(), node.label());
            case Gather gather -> lookups.gather(gather.axis(), first, operands.get(1), shape, node.label());
            case Interpolate(int axis)
            when first.type() == ElementType.FLOAT32 -> {
                Placed picks = lookups.wrap(operands.get(1), first.extent(axis), node.label());
                yield Interpolation.append(assembly, axis, first, picks, operands.get(2), shape);
            }
            case Scatter scatter -> lookups.scatter(scatter, operands, node.label());
            case Reduce reduce -> Reductions.append(assembly, reduce, first, shape);
            case WindowReduce reduce -> Pools.append(assembly, reduce, first, shape);
            case Scan scan -> Scans.append(assembly, scan, first);
            case Sort sort when narrow -> Ranking.append(assembly, sort, first, shape);
            case Softmax softmax when narrow -> SoftmaxRows.append(assembly, first, softmax.axis());
            case LayerNorm norm when narrow -> NormRows.append(assembly, norm, operands);
            case SquaredDeviation _ -> Deviations.append(assembly, first, operands.get(1));
            case Attention attention when narrow -> AttentionHeads.append(assembly, attention, operands, shape);
            case Operation other -> product(other, operands, node.output(), Epilogue.NONE);
        };
    }

    private @Nullable Placed product(Operation operation, List<Placed> operands, Value result, Epilogue epilogue) {
        int[] shape = result.type().shape();
        Placed first = operands.getFirst();
        return switch (operation) {
            case MatMul _
            when first.type().isFloat() && !first.region().isWide() ->
                MatMuls.floats(assembly, first, operands.get(1), shape, epilogue);
            case IntegerMatMul _ -> MatMuls.integers(assembly, operands, shape, epilogue);
            case Conv conv
            when Convolutions.accepts(conv, first) ->
                Convolutions.append(assembly, conv, first, operands.get(1), concats.roomFor(result), epilogue);
            default -> null;
        };
    }

    private @Nullable Placed withEpilogue(WithEpilogue fused, List<Placed> operands, Value result) {
        List<Placed> own = operands.subList(0, fused.anchorInputs());
        List<Typed> others = typed(operands.subList(fused.anchorInputs(), operands.size()));
        Function<Typed, @Nullable Typed> steps = tile -> {
            List<Typed> registers = new ArrayList<>(others);
            registers.addFirst(tile);
            return Translation.chain(fused.epilogue(), registers);
        };
        // Whether the steps have kernels has to be known before the anchor appends anything.
        ElementType sums = own.getFirst().type().isFloat() ? own.getFirst().type() : ElementType.INT32;
        if (steps.apply(Typed.of(Expression.tile(Codec.isWide(sums)), sums)) == null) {
            return null;
        }
        return product(fused.anchor(), own, result, tile -> Objects.requireNonNull(steps.apply(tile)));
    }

    /** Along an axis where all operands repeat, as an expanded mask does, the result is computed once and repeats too. */
    private @Nullable Placed evaluate(@Nullable Typed result, List<Placed> operands, int[] shape) {
        if (result == null) {
            return null;
        }
        int[] distinct = new int[shape.length];
        for (Placed operand : operands) {
            Layout own = operand.layout().broadcast(shape).withoutRepeats();
            Arrays.setAll(distinct, axis -> Math.max(distinct[axis], own.extent(axis)));
        }
        Placed computed = Pipelines.evaluate(assembly, result.expression(), result.type(), distinct);
        return Arrays.equals(distinct, shape) ? computed : computed.broadcast(shape);
    }

    private static List<Typed> typed(List<Placed> operands) {
        List<Typed> typed = new ArrayList<>(operands.size());
        for (Placed operand : operands) {
            typed.add(Typed.of(operand));
        }
        return typed;
    }

    /** A composite as a program of its parts, for operands that its own command does not take. */
    private static Program decomposition(Composite composite, Node node) {
        List<TensorType> types = node.inputs().stream().map(Value::type).toList();
        return Trace.program(new WeightScope(composite.id()), types, (trace, inputs) -> {
            trace.label(node.label());
            return List.of(composite.decompose(inputs));
        });
    }
}
