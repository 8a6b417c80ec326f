package dev.tensite.cpu.command;

import dev.tensite.cpu.memory.Frame;
import dev.tensite.program.Node;
import dev.tensite.site.CallContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Commands in order, with the names under which they are reported. */
public final class Script implements Command {
    private final Line[] lines;

    /**
     * A command and what it is for.
     *
     * @param node null for moving inputs and outputs, and for a command that reports its own parts
     * @param miss whether the command stands in for a kernel that the site lacks
     */
    record Line(Command command, String name, @Nullable Node node, boolean miss) {}

    Script(List<Line> lines) {
        this.lines = lines.toArray(new Line[0]);
    }

    boolean isEmpty() {
        return lines.length == 0;
    }

    @Override
    public void run(Frame frame) {
        CallContext context = frame.context();
        boolean observed = context.isObserved();
        for (Line line : lines) {
            context.checkpoint();
            Node node = line.node;
            if (!observed || node == null) {
                line.command.run(frame);
                continue;
            }
            long start = System.nanoTime();
            line.command.run(frame);
            context.kernel(node, line.name, System.nanoTime() - start);
            if (line.miss) {
                context.miss(node, line.name);
            }
        }
    }
}
