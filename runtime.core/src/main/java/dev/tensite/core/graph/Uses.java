package dev.tensite.core.graph;

import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who reads each value of a program. */
public final class Uses {
    private final int[] counts;
    private final int[] lastReader;
    private final List<Node> nodes;

    public Uses(Program program) {
        nodes = program.nodes();
        counts = new int[program.values().size()];
        lastReader = new int[counts.length];
        Arrays.fill(lastReader, -1);
        for (int position = 0; position < nodes.size(); position++) {
            List<Value> operands = nodes.get(position).inputs();
            for (int i = 0; i < operands.size(); i++) {
                int id = operands.get(i).id();
                counts[id] += lastReader[id] == position ? 0 : 1;
                lastReader[id] = position;
            }
        }
        for (Value output : program.outputs()) {
            counts[output.id()]++;
            lastReader[output.id()] = nodes.size();
        }
    }

    /** How many nodes read the value, plus how often it is an output. */
    public int count(Value value) {
        return counts[value.id()];
    }

    /** The position of the last node that reads the value; the node count for an output, and -1 if nothing does. */
    public int last(Value value) {
        return lastReader[value.id()];
    }

    /** The one node that reads the value, if there is exactly one and the value is no output. */
    public @Nullable Node onlyReader(Value value) {
        return count(value) == 1 && last(value) < nodes.size() ? nodes.get(last(value)) : null;
    }
}
