package dev.tensite.site;

import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A site's answer to whether it can run a program. */
public final class Support {
    private static final Support YES = new Support(null, "");

    private final @Nullable Node node;
    private final String reason;

    private Support(@Nullable Node node, String reason) {
        this.node = node;
        this.reason = reason;
    }

    public static Support yes() {
        return YES;
    }

    public static Support no(Node node, String reason) {
        return new Support(Objects.requireNonNull(node), reason);
    }

    /** Yes if the operations of all nodes, those in loop bodies too, are among the given names. */
    public static Support byOperations(Program program, Set<String> operations) {
        for (Node node : program.nodes()) {
            if (!operations.contains(node.operation().id())) {
                return no(node, "the site does not have " + node.operation().id());
            }
            Support body = node.operation() instanceof Loop loop ? byOperations(loop.body(), operations) : YES;
            if (!body.isSupported()) {
                return body;
            }
        }
        return YES;
    }

    public boolean isSupported() {
        return node == null;
    }

    /** The node that the site cannot run. */
    public Optional<Node> node() {
        return Optional.ofNullable(node);
    }

    /** Why not; empty when supported. */
    public String reason() {
        return reason;
    }

    @Override
    public String toString() {
        return node == null ? "supported" : node.label() + ": " + reason;
    }
}
