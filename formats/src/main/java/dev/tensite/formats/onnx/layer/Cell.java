package dev.tensite.formats.onnx.layer;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One direction of a recurrent operator: its weights, and what one step does. */
final class Cell {
    /** The recurrent operators, with how many gates and states each has. */
    enum Kind {
        RNN(1, 1, "Tanh"),
        GRU(3, 1, "Sigmoid Tanh"),
        LSTM(4, 2, "Sigmoid Tanh Tanh");

        final int gates;
        final int states;
        private final String activations;

        Kind(int gates, int states, String activations) {
            this.gates = gates;
            this.states = states;
            this.activations = activations;
        }

        List<String> activations() {
            return List.of(activations.split(" "));
        }
    }

    private final Kind kind;
    private final Attributes attributes;
    private final List<UnaryOperator<Term>> activations;
    private final int hidden;
    private final boolean resetsLast;
    private final Term inputWeights;
    private final Optional<Term> inputBias;

    /** One matrix, or for a GRU one for its two gates and one for its candidate. */
    private final List<Term> stateWeights;

    /** What a GRU that resets last adds to its candidate before the reset. */
    private final Optional<Term> candidateBias;

    private final List<Term> peepholes;

    /** Rearranges the weights, and touches nothing else. */
    Cell(Kind kind, Call call, int direction, int directions) {
        this.kind = kind;
        attributes = call.attributes();
        int functions = kind.activations().size();
        activations = Gates.of(attributes, directions, kind.activations())
                .subList(direction * functions, (direction + 1) * functions);
        hidden = hiddenSize(call);
        resetsLast = kind == Kind.GRU && attributes.flag("linear_before_reset", false);
        int width = Shapes.extent((long) kind.gates * hidden);

        Term w = Axes.ofShape(
                call.input(1), "W", directions, width, call.input(0).extent(2));
        inputWeights = Axes.at(w, 0, direction).transpose(1, 0);
        Term r = Axes.at(Axes.ofShape(call.input(2), "R", directions, width, hidden), 0, direction);
        List<Term> parts =
                kind == Kind.GRU ? List.of(r.slice(0, 0, 2 * hidden), r.slice(0, 2 * hidden, width)) : List.of(r);
        stateWeights = parts.stream().map(part -> part.transpose(1, 0)).toList();

        Optional<Term> biases =
                call.optional(3).map(b -> Axes.at(Axes.ofShape(b, "B", directions, 2 * width), 0, direction));
        int summed = resetsLast ? 2 * hidden : width;
        inputBias =
                biases.map(b -> b.slice(0, 0, width).add(Axes.crop(b.slice(0, width, width + summed), 0, 0, width)));
        candidateBias = biases.filter(_ -> resetsLast).map(b -> b.slice(0, width + summed, 2 * width));
        peepholes = call.optional(7)
                .map(p -> Axes.at(Axes.ofShape(p, "P", directions, 3 * hidden), 0, direction))
                .map(p -> List.of(part(p, 0), part(p, 1), part(p, 2)))
                .orElse(List.of());
    }

    static int hiddenSize(Call call) {
        return call.attributes()
                .integer("hidden_size", Axes.ofRank(call.input(2), 3, "R").extent(2));
    }

    /** The input's share of every gate, for all steps in one product. */
    Term project(Term x) {
        Term product = Axes.merge(x, 0, 2).matmul(inputWeights);
        return inputBias.map(product::add).orElse(product).reshape(x.extent(0), x.extent(1), product.extent(1));
    }

    /** The next states, the hidden one first. */
    List<Term> step(List<Term> states, Term projected) {
        Term recurrent = states.getFirst().matmul(stateWeights.getFirst());
        return switch (kind) {
            case RNN -> List.of(activate(0, recurrent.add(projected)));
            case GRU -> List.of(gatedUnit(states.getFirst(), recurrent, projected));
            case LSTM -> memoryCell(states.get(1), recurrent.add(projected));
        };
    }

    private Term gatedUnit(Term state, Term recurrent, Term projected) {
        Term gates = activate(0, recurrent.add(projected.slice(1, 0, 2 * hidden)));
        Term update = part(gates, 0);
        Term reset = part(gates, 1);
        Term product = (resetsLast ? state : state.mul(reset)).matmul(stateWeights.get(1));
        Term remembered =
                resetsLast ? candidateBias.map(product::add).orElse(product).mul(reset) : product;
        Term candidate = activate(1, remembered.add(part(projected, 2)));
        return update.neg().add(1).mul(candidate).add(update.mul(state));
    }

    /** The gates come in the order input, output, forget, candidate. */
    private List<Term> memoryCell(Term memory, Term gates) {
        Term input = gate(gates, 0, memory);
        Term forget = attributes.flag("input_forget", false) ? input.neg().add(1) : gate(gates, 2, memory);
        Term next = forget.mul(memory).add(input.mul(activate(1, part(gates, 3))));
        return List.of(gate(gates, 1, next).mul(activations.get(2).apply(next)), next);
    }

    private Term gate(Term gates, int gate, Term memory) {
        Term sum = part(gates, gate);
        return activate(0, peepholes.isEmpty() ? sum : sum.add(memory.mul(peepholes.get(gate))));
    }

    private Term part(Term gates, int gate) {
        return gates.slice(-1, gate * hidden, (gate + 1) * hidden);
    }

    private Term activate(int function, Term x) {
        float clip = attributes.real("clip", 0);
        return activations
                .get(function)
                .apply(attributes.has("clip") ? x.max(-clip).min(clip) : x);
    }
}
