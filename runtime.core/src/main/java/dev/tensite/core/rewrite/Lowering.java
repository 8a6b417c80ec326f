package dev.tensite.core.rewrite;

import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.Chain;
import dev.tensite.core.composite.Gelu;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.Interpolate;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.composite.SquaredDeviation;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.core.graph.Uses;
import dev.tensite.core.trace.Composite;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import java.util.Collections;
import java.util.Set;

/** The passes between a traced program and a site. */
public final class Lowering {
    /** The ids of all composites. */
    public static final Set<String> COMPOSITES = Set.of(
            Softmax.ID,
            LayerNorm.ID,
            Gelu.ID,
            Attention.ID,
            IntegerMatMul.ID,
            Interpolate.ID,
            SquaredDeviation.ID,
            Chain.ID,
            WithEpilogue.ID);

    private Lowering() {}

    /** Returns a program with the same inputs, outputs and structure key whose composites are all listed. */
    public static Program lower(Program program, Set<String> operations) {
        Program lowered = program;
        if (!Collections.disjoint(operations, COMPOSITES)) {
            lowered = Rebuild.apply(lowered, PadFolding::find);
            lowered = Rebuild.apply(lowered, (source, edits) -> findPatterns(source, operations, edits));
        }
        if (operations.contains(Attention.ID)) {
            // A softmax that the first pass formed may complete an attention.
            lowered = Rebuild.apply(lowered, (source, edits) -> AttentionPattern.find(source, new Uses(source), edits));
        }
        while (hasUnlisted(lowered, operations)) {
            lowered = Rebuild.apply(lowered, (source, edits) -> decompose(source, operations, edits));
        }
        if (operations.contains(Chain.ID)) {
            boolean epilogues = operations.contains(WithEpilogue.ID);
            lowered = Rebuild.apply(lowered, (source, edits) -> Fusion.find(source, epilogues, edits));
        }
        return lowered;
    }

    private static void findPatterns(Program program, Set<String> operations, Edits edits) {
        Uses uses = new Uses(program);
        Idioms.find(program, operations, uses, edits);
        AffineFolding.find(program, uses, edits);
        if (operations.contains(SquaredDeviation.ID)) {
            GroupNormPattern.find(program, uses, edits);
        }
        if (operations.contains(Attention.ID)) {
            AttentionPattern.find(program, uses, edits);
        }
    }

    private static boolean hasUnlisted(Program program, Set<String> operations) {
        for (Node node : program.nodes()) {
            Operation operation = node.operation();
            if (operation instanceof Loop loop
                    ? hasUnlisted(loop.body(), operations)
                    : operation instanceof Composite && !operations.contains(operation.id())) {
                return true;
            }
        }
        return false;
    }

    private static void decompose(Program program, Set<String> operations, Edits edits) {
        for (Node node : program.nodes()) {
            if (node.operation() instanceof Composite composite && !operations.contains(composite.id())) {
                edits.replace(node, terms -> composite.decompose(terms.of(node.inputs())));
            }
        }
    }
}
