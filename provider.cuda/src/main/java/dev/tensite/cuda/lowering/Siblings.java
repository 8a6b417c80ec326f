package dev.tensite.cuda.lowering;

import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.plan.Weight;
import dev.tensite.program.Constant;
import dev.tensite.program.MatMul;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.program.Value;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Products of one value with several weights that end in the same steps, as the queries, keys and values of an attention
 * do. They run as one product with the weights side by side, and each result is a slice of its columns.
 */
record Siblings(List<Node> nodes) {
    /** What siblings have in common. */
    private record Family(int left, Operation operation, Scope scope) {}

    /** The siblings of each node that has any. */
    static Map<Node, Siblings> in(Program program) {
        Map<Family, List<Node>> families = new HashMap<>();
        for (Node node : program.nodes()) {
            familyOf(node)
                    .ifPresent(family -> families.computeIfAbsent(family, _ -> new ArrayList<>())
                            .add(node));
        }
        Map<Node, Siblings> found = new HashMap<>();
        for (List<Node> nodes : families.values()) {
            if (nodes.size() > 1 && isSmall(nodes)) {
                nodes.forEach(node -> found.put(node, new Siblings(nodes)));
            }
        }
        return found;
    }

    /** All operands but the first must be weights of one model: a matrix, and vectors as long as its rows. */
    private static Optional<Family> familyOf(Node node) {
        Operation anchor = node.operation() instanceof WithEpilogue fused ? fused.anchor() : node.operation();
        if (!(anchor instanceof MatMul) || node.output().type().size() == 0) {
            return Optional.empty();
        }
        TensorType matrix = node.input(1).type();
        Optional<Scope> scope = scopeOf(node.input(1));
        TensorType row = TensorType.of(matrix.elementType(), matrix.extent(-1));
        boolean joinable = matrix.rank() == 2
                && matrix.size() > 0
                && node.inputs().stream()
                        .skip(2)
                        .allMatch(vector ->
                                vector.type().equals(row) && scopeOf(vector).equals(scope));
        return scope.filter(_ -> joinable).map(owner -> new Family(node.input(0).id(), node.operation(), owner));
    }

    private static Optional<Scope> scopeOf(Value value) {
        return value.constant().flatMap(Constant::scope);
    }

    /** The joined weights and results must each still be a tensor. */
    private static boolean isSmall(List<Node> nodes) {
        return nodes.stream()
                        .mapToLong(node -> node.input(1).type().size()
                                + node.output().type().size())
                        .sum()
                < 1 << 30;
    }

    List<Value> outputs() {
        return nodes.stream().map(Node::output).toList();
    }

    /** Appends the joint product, and returns where each sibling's result is. */
    List<Placed> compute(Placed left, Products products) {
        Node first = nodes.getFirst();
        List<Placed> operands = new ArrayList<>(List.of(left));
        for (int i = 1; i < first.inputs().size(); i++) {
            int operand = i;
            operands.add(new Joined(nodes.stream()
                            .map(node -> node.input(operand).constant().orElseThrow())
                            .toList())
                    .placed());
        }
        int last = left.rank() - 1;
        int[] shape =
                Shapes.splice(left.shape(), last, last + 1, operands.get(1).extent(1));
        Placed joint = Placed.fresh(first.output().type().elementType(), shape);
        if (first.operation() instanceof WithEpilogue fused) {
            products.append(fused, operands, joint);
        } else {
            products.append(first.operation(), operands, Epilogue.storing(joint));
        }
        List<Placed> results = new ArrayList<>();
        int column = 0;
        for (Node node : nodes) {
            results.add(joint.slice(last, column, node.output().type().extent(last)));
            column += results.getLast().extent(last);
        }
        return results;
    }

    /** Constants of one scope, joined along their last axis. */
    private record Joined(List<Constant> parts) implements Weight {
        Placed placed() {
            return Placed.of(this, type().elementType(), type().shape());
        }

        private TensorType type() {
            TensorType first = parts.getFirst().type();
            int columns =
                    parts.stream().mapToInt(part -> part.type().extent(-1)).sum();
            return TensorType.of(
                    first.elementType(), Shapes.splice(first.shape(), first.rank() - 1, first.rank(), columns));
        }

        @Override
        public Optional<Scope> scope() {
            return parts.getFirst().scope();
        }

        @Override
        public long byteSize() {
            return type().byteSize();
        }

        @Override
        public MemorySegment bytes() {
            TensorType type = type();
            MemorySegment joined = TensorMemory.allocate(type);
            long rows = type.size() / type.extent(-1);
            long pitch = type.byteSize() / rows;
            long start = 0;
            for (Constant part : parts) {
                MemorySegment source = TensorMemory.view(part.tensor());
                long width = source.byteSize() / rows;
                for (long row = 0; row < rows; row++) {
                    MemorySegment.copy(source, row * width, joined, row * pitch + start, width);
                }
                start += width;
            }
            return joined;
        }
    }
}
