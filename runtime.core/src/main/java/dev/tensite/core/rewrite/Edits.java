package dev.tensite.core.rewrite;

import dev.tensite.core.trace.Term;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that one pass replaces. Nothing is ever deleted: the nodes inside a pattern fall away by themselves unless
 * something else reads them, so a pattern whose intermediates are also outputs stays right.
 */
final class Edits {
    /** By the id of a node's first result. */
    private final List<@Nullable Function<Rebuild, Term>> replacements;

    private boolean empty = true;

    Edits(Program program) {
        replacements = new ArrayList<>(Collections.nCopies(program.values().size(), null));
    }

    /** Computes a node's result anew, from values that come before the node. */
    void replace(Node node, Function<Rebuild, Term> replacement) {
        replacements.set(node.output().id(), replacement);
        empty = false;
    }

    @Nullable
    Function<Rebuild, Term> of(Node node) {
        return replacements.get(node.outputs().getFirst().id());
    }

    boolean isEmpty() {
        return empty;
    }
}
