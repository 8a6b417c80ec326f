package dev.tensite.core.rewrite;

import dev.tensite.core.trace.Term;
import dev.tensite.program.Node;
import java.util.IdentityHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that one pass replaces. Nothing is ever deleted: the nodes inside a pattern fall away by themselves unless
 * something else reads them, so a pattern whose intermediates are also outputs stays right.
 */
final class Edits {
    private final IdentityHashMap<Node, Function<Rebuild, Term>> replacements = new IdentityHashMap<>();

    /** Computes a node's result anew, from values that come before the node. */
    void replace(Node node, Function<Rebuild, Term> replacement) {
        replacements.put(node, replacement);
    }

    @Nullable
    Function<Rebuild, Term> of(Node node) {
        return replacements.get(node);
    }

    boolean isEmpty() {
        return replacements.isEmpty();
    }
}
