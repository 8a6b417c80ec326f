package dev.tensite.auto.profile;

import dev.tensite.TensorType;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Work;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Loop;
import dev.tensite.program.MatMul;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.Scan;
import dev.tensite.program.Sort;
import dev.tensite.program.Value;
import dev.tensite.program.WindowReduce;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What a program asks of a site, in the units of a profile's samples. */
final class Demand {
    private final Map<Kind, Double> sizes = new EnumMap<>(Kind.class);
    private final Map<Kind, Double> pieces = new EnumMap<>(Kind.class);

    Demand(Program program) {
        add(Kind.UPLOAD, bytesOf(program.inputs()), 1);
        add(Kind.DOWNLOAD, bytesOf(program.outputs()), 1);
        addNodes(program, 1);
    }

    private void addNodes(Program program, double times) {
        for (Node node : program.nodes()) {
            if (node.operation() instanceof Loop loop) {
                addNodes(loop.body(), times * loop.trips());
                continue;
            }
            Operation operation = node.operation() instanceof IntegerMatMul ? new MatMul() : node.operation();
            List<TensorType> operands = node.inputs().stream().map(Value::type).toList();
            add(
                    kindOf(operation),
                    (double) Work.of(operation, operands, node.output().type()),
                    times);
            // Sites fuse elementwise steps into the kernel before them.
            if (!(operation instanceof Elementwise || operation instanceof Reshape)) {
                add(Kind.LAUNCH, 1, times);
            }
        }
    }

    private static Kind kindOf(Operation operation) {
        return switch (operation) {
            case MatMul _, Conv _ -> Kind.MATMUL;
            case Reduce _, WindowReduce _, Scan _, Sort _, Softmax _, LayerNorm _ -> Kind.REDUCTION;
            default -> Kind.ELEMENTWISE;
        };
    }

    private void add(Kind kind, double size, double times) {
        if (size * times > 0) {
            sizes.merge(kind, size * times, Double::sum);
            pieces.merge(kind, times, Double::sum);
        }
    }

    private static double bytesOf(List<Value> values) {
        return values.stream()
                .mapToDouble(value -> (double) value.type().byteSize())
                .sum();
    }

    double size(Kind kind) {
        return sizes.getOrDefault(kind, 0.0);
    }

    /** The mean size of one kernel or transfer. */
    double pieceSize(Kind kind) {
        return size(kind) / pieces.getOrDefault(kind, 1.0);
    }
}
