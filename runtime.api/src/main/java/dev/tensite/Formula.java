package dev.tensite;

import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A model written as a Java lambda over {@link Expr expressions}, for {@link TensorRuntime#define}.
 *
 * <p>The lambda runs once for each new combination of input types and shapes, not once per call, and possibly on
 * several threads at once. It must depend on nothing else that changes. Tensors that it captures are the model's
 * weights.
 *
 * <p>The short forms name their inputs {@code a}, {@code b} and {@code c}, and their output {@code result}.
 */
public final class Formula {
    private static final String RESULT = "result";

    private final List<Port> inputs;
    private final List<Port> outputs;
    private final Function<Map<String, Expr>, Map<String, Expr>> body;

    private Formula(List<Port> inputs, List<Port> outputs, Function<Map<String, Expr>, Map<String, Expr>> body) {
        this.inputs = List.copyOf(inputs);
        this.outputs = List.copyOf(outputs);
        this.body = body;
    }

    public static Formula of(UnaryOperator<Expr> body) {
        return positional(List.of("a"), in -> body.apply(in.get(0)));
    }

    public static Formula of(BinaryOperator<Expr> body) {
        return positional(List.of("a", "b"), in -> body.apply(in.get(0), in.get(1)));
    }

    public static Formula of(TernaryOperator body) {
        return positional(List.of("a", "b", "c"), in -> body.apply(in.get(0), in.get(1), in.get(2)));
    }

    /**
     * A formula with named inputs, which are checked against their ports, and named outputs. An optional input that a
     * call leaves out is missing from the body's map.
     */
    public static Formula of(
            List<Port> inputs, List<Port> outputs, Function<Map<String, Expr>, Map<String, Expr>> body) {
        return new Formula(inputs, outputs, body);
    }

    private static Formula positional(List<String> names, Function<List<Expr>, Expr> body) {
        return new Formula(
                names.stream().map(Port::named).toList(),
                List.of(Port.named(RESULT)),
                in -> Map.of(RESULT, body.apply(names.stream().map(in::get).toList())));
    }

    public List<Port> inputs() {
        return inputs;
    }

    public List<Port> outputs() {
        return outputs;
    }

    /** Applies the lambda, which is also how one formula uses another. */
    public Map<String, Expr> apply(Map<String, Expr> arguments) {
        return body.apply(arguments);
    }

    /** A lambda of three expressions. */
    @ConsumerType
    @FunctionalInterface
    public interface TernaryOperator {
        Expr apply(Expr a, Expr b, Expr c);
    }
}
