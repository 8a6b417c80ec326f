package dev.tensite.cuda.lowering;

import dev.tensite.TensorType;
import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.Chain;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.cuda.kernel.MapKernel;
import dev.tensite.cuda.kernel.SlidingKernel;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.line.FirstKernel;
import dev.tensite.cuda.kernel.line.LayerNormKernel;
import dev.tensite.cuda.kernel.line.ReduceKernel;
import dev.tensite.cuda.kernel.line.ScanKernel;
import dev.tensite.cuda.kernel.line.SoftmaxKernel;
import dev.tensite.cuda.kernel.line.SortKernel;
import dev.tensite.cuda.kernel.product.AttentionKernel;
import dev.tensite.program.Concat;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Fold;
import dev.tensite.program.Gather;
import dev.tensite.program.Ints;
import dev.tensite.program.Iota;
import dev.tensite.program.Loop;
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
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import dev.tensite.program.WrapIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Appends the calls of a program to a script, node by node. */
final class Translator {
    /** A launch takes 1,024 words of parameters. This leaves enough for the extents and a window at any rank. */
    private static final int MAX_OPERAND_WORDS = 600;

    /** Besides a stride per axis: an aligned pointer, and the axes that a kernel may add. */
    private static final int WORDS_PER_OPERAND = 6;

    private final Script script;
    private final Movement movement;
    private final Products products;

    Translator(Script script) {
        this.script = script;
        movement = new Movement(script);
        products = new Products(script);
    }

    /** Returns where the program's outputs will be, given where its inputs are. */
    List<Placed> inline(Program program, List<Placed> inputs) {
        return inline(program, inputs, true);
    }

    /** The nodes of a decomposition are not the program's own, so its calls count for the composite. */
    private List<Placed> inline(Program program, List<Placed> inputs, boolean ownNodes) {
        Map<Integer, Placed> values = new HashMap<>();
        Function<List<Value>, List<Placed>> lookUp = wanted -> wanted.stream()
                .map(value -> values.computeIfAbsent(
                        value.id(), _ -> Placed.of(value.constant().orElseThrow())))
                .toList();
        define(program.inputs(), inputs, values);
        Map<Node, Siblings> families = Siblings.in(program);
        for (Node node : program.nodes()) {
            if (ownNodes) {
                script.workFor(node);
            }
            List<Placed> operands = lookUp.apply(node.inputs());
            Siblings siblings = families.get(node);
            if (siblings != null) {
                if (!values.containsKey(node.output().id())) {
                    define(siblings.outputs(), siblings.compute(operands.getFirst(), products), values);
                }
            } else if (node.operation() instanceof Loop loop) {
                define(node.outputs(), unroll(node, loop, operands), values);
            } else {
                values.put(node.output().id(), compute(node, operands));
            }
        }
        return lookUp.apply(program.outputs());
    }

    private static void define(List<Value> names, List<Placed> places, Map<Integer, Placed> values) {
        for (int i = 0; i < names.size(); i++) {
            values.put(names.get(i).id(), places.get(i));
        }
    }

    /** Each trip has its own launches, so a carried value is never copied and a slice is only an offset. */
    private List<Placed> unroll(Node node, Loop loop, List<Placed> operands) {
        List<Placed> inputs = new ArrayList<>(operands);
        List<Placed> results = new ArrayList<>(operands.subList(0, loop.carried()));
        node.outputs().stream().skip(loop.carried()).forEach(stack -> results.add(Script.fresh(stack.type())));
        for (int count = 0; count < loop.trips(); count++) {
            int trip = loop.reverse() ? loop.trips() - 1 - count : count;
            for (int i = 0; i < loop.carried() + loop.sliced(); i++) {
                inputs.set(
                        i, i < loop.carried() ? results.get(i) : operands.get(i).pick(0, trip));
            }
            List<Placed> outputs = inline(loop.body(), inputs);
            script.workFor(node);
            for (int i = 0; i < outputs.size(); i++) {
                if (i < loop.carried()) {
                    results.set(i, outputs.get(i));
                } else {
                    script.copy(outputs.get(i), results.get(i).pick(0, trip));
                }
            }
        }
        return results;
    }

    private Placed compute(Node node, List<Placed> operands) {
        Placed target = Script.fresh(node.output().type());
        Operation operation = node.operation();
        // These two must check their indices even if they move nothing.
        if (target.size() == 0 && !(operation instanceof Gather || operation instanceof Scatter)) {
            return target;
        }
        if (operation instanceof Composite composite && !hasKernel(composite, operands, target)) {
            return inline(decomposition(composite, node), operands, false).getFirst();
        }
        if (operation instanceof Iota) {
            return launch(MapKernel.call(Epilogue.storing(target)), target);
        }
        Placed first = operands.getFirst();
        int multiprocessors = script.multiprocessors();
        return switch (operation) {
            case Elementwise step -> {
                Ints all = Ints.of(Shapes.range(0, operands.size()));
                yield map(operands, List.of(new Chain.Step(step, all, target.type())), target);
            }
            case Chain chain -> map(operands, chain.steps(), target);
            case View view -> movement.view(first, view);
            case Reshape _ -> movement.reshape(first, target.shape());
            case Concat concat -> movement.concat(operands, concat.axis(), target);
            case Pad pad -> movement.pad(first, pad, operands.get(1), target);
            case WrapIndex wrap -> movement.wrap(first, wrap.extent());
            case Gather gather -> movement.gather(first, gather.axis(), operands.get(1), target);
            case Scatter scatter -> movement.scatter(scatter, operands, target);
            case Reduce reduce -> reduce(reduce.fold(), first, reduce.axes().toArray(), target);
            case WindowReduce reduce -> pool(reduce, first, target);
            case Scan scan -> launch(ScanKernel.call(scan, first, target), target);
            case Sort sort
            when sort.count() == 1 -> launch(FirstKernel.call(sort, first, target, multiprocessors), target);
            case Sort sort -> launch(SortKernel.call(sort, first, target), target);
            case Softmax softmax -> launch(SoftmaxKernel.call(first, softmax.axis(), target, multiprocessors), target);
            case LayerNorm norm -> launch(LayerNormKernel.call(norm, operands, target, multiprocessors), target);
            case Attention attention -> attend(attention, operands, target);
            case WithEpilogue fused -> products.append(fused, operands, target);
            default -> products.append(operation, operands, Epilogue.storing(target));
        };
    }

    private static boolean hasKernel(Composite composite, List<Placed> operands, Placed target) {
        boolean parametersFit = operands.size() * (target.rank() + WORDS_PER_OPERAND) <= MAX_OPERAND_WORDS;
        return switch (composite) {
            case Attention _ -> AttentionKernel.accepts(operands);
            case IntegerMatMul _ -> Products.hasZeroPointsPerLine(operands);
            case WithEpilogue fused ->
                parametersFit
                        && (!(fused.anchor() instanceof IntegerMatMul) || Products.hasZeroPointsPerLine(operands));
            default -> parametersFit;
        };
    }

    private static Program decomposition(Composite composite, Node node) {
        List<TensorType> types = node.inputs().stream().map(Value::type).toList();
        return Trace.program(
                new WeightScope(composite.id()), types, (_, inputs) -> List.of(composite.decompose(inputs)));
    }

    private Placed launch(Call call, Placed target) {
        script.add(call);
        return target;
    }

    private Placed map(List<Placed> operands, List<Chain.Step> steps, Placed target) {
        return launch(MapKernel.call(Epilogue.of(Optional.empty(), operands, steps, target)), target);
    }

    private Placed reduce(Fold fold, Placed source, int[] axes, Placed target) {
        ReduceKernel.calls(fold, source, axes, target, script.multiprocessors()).forEach(script::add);
        return target;
    }

    private Placed pool(WindowReduce reduce, Placed source, Placed target) {
        int[] sliding = Windows.slidingAxes(reduce.window());
        if (Windows.isGlobal(reduce.window(), source)) {
            return reduce(reduce.fold(), source, sliding, target);
        }
        Window spatial = Windows.from(sliding[0], reduce.window());
        Placed oneDeep = source.repeated(sliding[0], 1);
        return launch(SlidingKernel.pooling(reduce.fold(), oneDeep, spatial, Epilogue.storing(target)), target);
    }

    /** Heads that were cut from the queries' rows are put back side by side, so that joining them later moves nothing. */
    private Placed attend(Attention attention, List<Placed> operands, Placed rowMajor) {
        Placed queries = operands.getFirst();
        Placed target = rowMajor;
        if (queries.rank() > 2 && queries.stride(-3) < queries.stride(-2)) {
            int rank = target.rank();
            int[] swapped = Shapes.splice(Shapes.range(0, rank), rank - 3, rank - 1, rank - 2, rank - 3);
            target = Placed.fresh(target.type(), target.axes(swapped).shape()).axes(swapped);
        }
        return launch(AttentionKernel.call(attention, operands, target), target);
    }
}
