package dev.tensite.testkit;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.UnsupportedException;
import dev.tensite.core.graph.Graph;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One case with its data drawn. */
final class Trial {
    /** The site's answer differs from the reference's. */
    static final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Mismatch(String message) {
            super(message);
        }
    }

    /** The outputs of a run, or else the message with which its inputs were refused. */
    private record Answer(List<Tensor> outputs, Optional<String> refusal) {
        static Answer of(Executable executable, List<Tensor> inputs) {
            try {
                return new Answer(executable.run(inputs, CallContext.unobserved()), Optional.empty());
            } catch (BadRequestException e) {
                return new Answer(List.of(), Optional.of(String.valueOf(e.getMessage())));
            }
        }
    }

    private record Round(String name, Placement placement, List<Tensor> inputs, Answer expected) {}

    private final Tolerance tolerance;
    private final WeightScope scope;
    private final Operands operands;
    private final Graph program;

    Trial(Case entry, long seed) {
        tolerance = entry.tolerance();
        scope = new WeightScope(entry.name());
        operands = new Operands(scope, (seed << 32) + entry.name().hashCode());
        program = operands.program(entry.outputs().apply(operands));
    }

    /** Asks the reference, which takes most of a case's time. */
    private List<Round> rounds() {
        Program primitives = Lowering.lower(program, Operation.PRIMITIVES);
        Executable reference = (inputs, context) -> Interpreter.run(primitives, inputs, context);
        Answer first = Answer.of(reference, operands.first());
        return List.of(
                new Round("run 1", Placement.ARRAY, operands.first(), first),
                new Round(
                        "run 2, on native memory",
                        Placement.NATIVE,
                        operands.second(),
                        Answer.of(reference, operands.second())),
                new Round("run 3, on slices of arrays", Placement.SLICE, operands.first(), first));
    }

    private Program loweredFor(TensorExecutor site) {
        Program lowered = Lowering.lower(program, site.card().operations());
        Support support = site.supports(lowered);
        if (!support.isSupported()) {
            throw new UnsupportedException(support.toString());
        }
        return lowered;
    }

    void exercise(TensorExecutor site, PrepareOptions options) {
        try (Executable executable = site.prepare(loweredFor(site), options)) {
            executable.run(operands.first(), CallContext.unobserved());
        } finally {
            site.release(scope);
        }
    }

    /** Returns normally if the site agrees with the reference. */
    void holdTo(TensorExecutor site, PrepareOptions options) {
        Program lowered = loweredFor(site);
        List<Round> rounds = rounds();
        List<Answer> answers = new ArrayList<>();
        try (Executable executable = site.prepare(lowered, options)) {
            for (Round round : rounds) {
                List<Tensor> inputs =
                        round.inputs().stream().map(round.placement()::copy).toList();
                answers.add(Answer.of(executable, inputs));
                if (!inputs.equals(round.inputs())) {
                    throw new Mismatch(round.name() + ": the site wrote to an input");
                }
            }
        } finally {
            site.release(scope);
        }
        // Comparing only now also finds outputs in memory that the site has reused or freed.
        for (int i = 0; i < rounds.size(); i++) {
            compare(rounds.get(i).name(), rounds.get(i).expected(), answers.get(i));
        }
    }

    private void compare(String round, Answer expected, Answer actual) {
        if (expected.refusal().isPresent()) {
            if (!actual.refusal().orElse("").contains(Operands.LABEL)) {
                throw new Mismatch(round + ": should be a bad request that names the node, but gave "
                        + actual.refusal().orElse("a result"));
            }
        } else if (actual.outputs().size() != expected.outputs().size()) {
            throw new Mismatch(round + ": should give " + expected.outputs() + " but gave "
                    + actual.refusal().orElse(actual.outputs().toString()));
        }
        for (int i = 0; i < expected.outputs().size(); i++) {
            Tensor output = actual.outputs().get(i);
            Optional<String> fault = sharesWithConstant(output)
                    ? Optional.of("shares memory with a constant")
                    : tolerance.difference(expected.outputs().get(i), output);
            if (fault.isPresent()) {
                throw new Mismatch(round + ": output " + i + " " + fault.get());
            }
        }
    }

    private boolean sharesWithConstant(Tensor output) {
        MemorySegment elements = TensorMemory.view(output);
        return operands.constants().stream()
                .anyMatch(constant ->
                        TensorMemory.view(constant).asOverlappingSlice(elements).isPresent());
    }
}
