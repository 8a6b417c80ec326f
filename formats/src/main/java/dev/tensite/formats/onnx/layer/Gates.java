package dev.tensite.formats.onnx.layer;

import dev.tensite.InvalidModelException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.program.Elementwise.Unary;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The activation functions that a recurrent operator lists. */
final class Gates {
    private final Iterator<Double> alphas;
    private final Iterator<Double> betas;

    private Gates(Attributes attributes) {
        alphas = numbers(attributes, "activation_alpha");
        betas = numbers(attributes, "activation_beta");
    }

    /** Gives as many functions for each direction as there are defaults. */
    static List<UnaryOperator<Term>> of(Attributes attributes, int directions, List<String> defaults) {
        List<String> names = attributes.texts("activations");
        if (names.isEmpty()) {
            names = Collections.nCopies(directions, defaults).stream()
                    .flatMap(List::stream)
                    .toList();
        }
        if (names.size() < directions * defaults.size()) {
            throw new InvalidModelException("attribute \"activations\" has " + names.size() + " entries but needs "
                    + directions * defaults.size());
        }
        return names.stream().map(new Gates(attributes)::next).toList();
    }

    /** Only functions that have parameters consume them. */
    private UnaryOperator<Term> next(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "relu" -> x -> x.max(0);
            case "tanh" -> Term::tanh;
            case "sigmoid" -> Term::sigmoid;
            case "softsign" -> x -> x.div(x.abs().add(1));
            case "softplus" -> x -> x.max(0).add(x.abs().neg().exp().map(Unary.LOG1P));
            case "affine" -> withBoth(1, 0, (x, alpha, beta) -> x.mul(alpha).add(beta));
            case "scaledtanh" ->
                withBoth(1, 1, (x, alpha, beta) -> x.mul(beta).tanh().mul(alpha));
            case "hardsigmoid" ->
                withBoth(
                        0.2,
                        0.5,
                        (x, alpha, beta) -> x.mul(alpha).add(beta).max(0).min(1));
            case "leakyrelu" ->
                withAlpha(0.01, (x, alpha) -> x.max(0).add(x.min(0).mul(alpha)));
            case "elu" ->
                withAlpha(
                        1, (x, alpha) -> x.max(0).add(x.min(0).map(Unary.EXPM1).mul(alpha)));
            case "thresholdedrelu" ->
                withAlpha(1, (x, alpha) -> x.lessThan(x.scalar(alpha)).select(x.scalar(0), x));
            default -> throw new UnsupportedException("the activation \"" + name + "\" is not one that ONNX defines");
        };
    }

    private UnaryOperator<Term> withAlpha(double usual, BiFunction<Term, Double, Term> function) {
        double alpha = alphas.hasNext() ? alphas.next() : usual;
        return x -> function.apply(x, alpha);
    }

    private UnaryOperator<Term> withBoth(double usualAlpha, double usualBeta, TwoParameters function) {
        double beta = betas.hasNext() ? betas.next() : usualBeta;
        return withAlpha(usualAlpha, (x, alpha) -> function.apply(x, alpha, beta));
    }

    private static Iterator<Double> numbers(Attributes attributes, String name) {
        float[] values = attributes.reals(name);
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).iterator();
    }

    private interface TwoParameters {
        Term apply(Term x, double alpha, double beta);
    }
}
