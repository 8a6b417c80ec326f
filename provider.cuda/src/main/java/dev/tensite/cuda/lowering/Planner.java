package dev.tensite.cuda.lowering;

import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.Chain;
import dev.tensite.core.composite.Gelu;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Scan;
import dev.tensite.program.Scatter;
import dev.tensite.program.Sort;
import dev.tensite.site.Support;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans programs for a device with a given number of multiprocessors. */
public record Planner(int multiprocessors) {
    /** What the site's card lists. */
    public static final Set<String> OPERATIONS = Stream.concat(
                    Operation.PRIMITIVES.stream(),
                    Stream.of(
                            Softmax.ID,
                            LayerNorm.ID,
                            Gelu.ID,
                            Attention.ID,
                            IntegerMatMul.ID,
                            Chain.ID,
                            WithEpilogue.ID))
            .collect(Collectors.toUnmodifiableSet());

    /** Loops are unrolled into launches. Far below this, launching already takes longer than computing on the CPU. */
    private static final long MAX_UNROLLED_NODES = 20_000;

    /** Sorting is quadratic. This many comparisons keep a launch well under the time that a display's driver allows. */
    private static final long MAX_COMPARISONS = 1L << 34;

    /** One thread walks a scanned line, or all indices of a scatter. */
    private static final int MAX_SERIAL_STEPS = 1 << 21;

    public Support supports(Program program) {
        Support listed = Support.byOperations(program, OPERATIONS);
        return listed.isSupported() ? withinLimits(program) : listed;
    }

    /**
     * Plans a program. That reads no weight of more than one element, and writes no kernel.
     *
     * @throws UnsupportedException if the program is not {@linkplain #supports supported}
     */
    public Plan plan(Program program) {
        Support support = supports(program);
        if (!support.isSupported()) {
            throw new UnsupportedException(support.toString());
        }
        Script script = new Script(multiprocessors);
        List<Placed> inputs = program.inputs().stream()
                .map(input -> Script.fresh(input.type()))
                .toList();
        List<Placed> outputs = new Translator(script).inline(program, inputs);
        return Placement.plan(script, inputs, script.exported(outputs, inputs));
    }

    private static Support withinLimits(Program program) {
        for (Node node : program.nodes()) {
            Optional<String> excess = excess(node);
            if (excess.isPresent()) {
                return Support.no(node, excess.get());
            }
            Support body = node.operation() instanceof Loop loop ? withinLimits(loop.body()) : Support.yes();
            if (!body.isSupported()) {
                return body;
            }
        }
        return Support.yes();
    }

    private static Optional<String> excess(Node node) {
        return switch (node.operation()) {
            case Loop _ -> above(unrolledNodes(node), MAX_UNROLLED_NODES, "operations in all trips of a loop");
            case Sort sort
            when sort.count() > 1 -> {
                TensorType type = node.input(0).type();
                yield above(type.size() * type.extent(sort.axis()), MAX_COMPARISONS, "comparisons in a sort");
            }
            case Scan scan ->
                above(node.input(0).type().extent(scan.axis()), MAX_SERIAL_STEPS, "elements along a scan");
            case Scatter _ -> above(node.input(1).type().size(), MAX_SERIAL_STEPS, "indices in a scatter");
            default -> Optional.empty();
        };
    }

    private static Optional<String> above(long count, long limit, String what) {
        return count <= limit
                ? Optional.empty()
                : Optional.of("the CUDA site takes at most " + limit + " " + what + ", not " + count + "; use the CPU");
    }

    private static long unrolledNodes(Node node) {
        if (!(node.operation() instanceof Loop loop)) {
            return 1;
        }
        long body =
                loop.body().nodes().stream().mapToLong(Planner::unrolledNodes).sum();
        return Math.min(body + node.outputs().size(), Integer.MAX_VALUE) * loop.trips();
    }
}
