package dev.tensite.formats.onnx.graph;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.file.ModelLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One node in one trace, as its rule sees it. A rule reports a fault with a typed error and leaves out the node's
 * name, which the walk adds.
 */
public final class Call {
    private final Frame frame;
    private final Step step;

    /** What stands in for the node's own inputs, if anything does. */
    private final @Nullable List<Datum> operands;

    Call(Frame frame, Step step) {
        this(frame, step, null);
    }

    private Call(Frame frame, Step step, @Nullable List<Datum> operands) {
        this.frame = frame;
        this.step = step;
        this.operands = operands;
    }

    public Trace trace() {
        return frame.trace();
    }

    /** The version of the operator's domain that the node is written against. */
    public int opset() {
        return step.opset();
    }

    public Attributes attributes() {
        return step.attributes();
    }

    /** The number of inputs that the node lists, omitted ones included. */
    public int inputCount() {
        return operands == null ? step.inputs().size() : operands.size();
    }

    public boolean has(int input) {
        return !(datum(input) instanceof Datum.Nothing);
    }

    /** An input of any kind. */
    public Datum datum(int input) {
        if (input >= inputCount()) {
            return frame.get(Step.NONE);
        }
        return operands == null ? frame.get(step.inputs().get(input)) : operands.get(input);
    }

    public Term input(int input) {
        Term term = tensor(input);
        return step.operator().isWidened() ? term.widened() : term;
    }

    public Optional<Term> optional(int input) {
        return has(input) ? Optional.of(input(input)) : Optional.empty();
    }

    /** All inputs, of which there must be at least one and none may be omitted. */
    public List<Term> inputs() {
        List<Term> terms = new ArrayList<>();
        for (int i = 0; i < Math.max(inputCount(), 1); i++) {
            terms.add(input(i));
        }
        return terms;
    }

    /** The elements of an input that decides a shape or a branch; see {@link Trace#read}. */
    public long[] longs(int input) {
        return read(input).cast(ElementType.INT64).toLongArray();
    }

    public int[] integers(int input) {
        long[] wide = longs(input);
        int[] narrow = new int[wide.length];
        for (int i = 0; i < wide.length; i++) {
            if (wide[i] != (int) wide[i]) {
                throw new BadRequestException("input " + input + " holds " + wide[i] + ", which is out of range");
            }
            narrow[i] = (int) wide[i];
        }
        return narrow;
    }

    public double[] reals(int input) {
        return read(input).cast(ElementType.FLOAT64).toDoubleArray();
    }

    /** The one element of an input. Exporters give both scalars and vectors of one element. */
    public long longValue(int input) {
        return longs(single(input))[0];
    }

    public int integer(int input) {
        return integers(single(input))[0];
    }

    public double real(int input) {
        return reals(single(input))[0];
    }

    /** An input of one element as a scalar, without reading it. */
    public Term scalar(int input) {
        return input(single(input)).reshape();
    }

    /** An input of rank 2, transposed if the named attribute says so. */
    public Term matrix(int input, String transposed) {
        Term x = input(input);
        if (x.rank() != 2) {
            throw new BadRequestException("input " + input + " must be a matrix but is " + x);
        }
        return attributes().flag(transposed, false) ? x.transpose(1, 0) : x;
    }

    /** A list that is an attribute in early opsets and an input in later ones; empty if it is neither. */
    public int[] integers(String attribute, int input) {
        if (attributes().has(attribute)) {
            return attributes().integers(attribute);
        }
        return has(input) ? integers(input) : new int[0];
    }

    /** The {@code axis} attribute, counted from the start of a tensor's axes. */
    public int axis(int fallback, Term of) {
        return Shapes.axis(attributes().integer("axis", fallback), of.rank());
    }

    /** The number of outputs that the node lists, omitted and unused ones included. */
    public int outputCount() {
        return step.outputs().size();
    }

    /** Whether anything reads an output. */
    public boolean wants(int output) {
        return output < outputCount() && step.outputs().get(output) != Step.NONE;
    }

    public Subgraph subgraph(String attribute) {
        return new Subgraph(frame, attributes().graph(attribute));
    }

    /** Some of the inputs, in a list that the caller may change. */
    public List<Datum> pick(int... inputs) {
        return Arrays.stream(inputs).mapToObj(this::datum).collect(Collectors.toCollection(ArrayList::new));
    }

    /** This node with other inputs. */
    public Call with(List<Datum> inputs) {
        return new Call(frame, step, List.copyOf(inputs));
    }

    public Call with(Term... inputs) {
        return with(Datum.ofEach(List.of(inputs)));
    }

    /** What another operator gives for this node's inputs and attributes. */
    public List<Term> as(Operator operator, int opset) {
        return as(operator, opset, attributes());
    }

    public List<Term> as(Operator operator, int opset, Attributes attributes) {
        Step other =
                new Step(operator, opset, step.label(), step.inputs(), step.outputs(), step.captures(), attributes);
        List<Datum> seen = IntStream.range(0, inputCount())
                .mapToObj(input -> has(input) ? Datum.of(input(input)) : datum(input))
                .toList();
        return new Call(frame, other, seen)
                .apply().stream().map(Datum::asTensor).toList();
    }

    List<Datum> apply() {
        List<Datum> results = step.operator().rule().apply(this);
        return step.operator().isWidened() ? rounded(results) : results;
    }

    private List<Datum> rounded(List<Datum> results) {
        for (int i = 0; i < inputCount(); i++) {
            if (datum(i) instanceof Datum.Single(Term term)
                    && term.elementType().isFloat()) {
                return term.elementType().byteSize() == 2 ? rounded(results, term.elementType()) : results;
            }
        }
        return results;
    }

    private static List<Datum> rounded(List<Datum> results, ElementType narrow) {
        return results.stream()
                .map(Datum::asTensor)
                .map(term -> Datum.of(term.elementType() == ElementType.FLOAT32 ? term.cast(narrow) : term))
                .toList();
    }

    private Term tensor(int input) {
        Datum datum = datum(input);
        if (datum instanceof Datum.Nothing) {
            throw new InvalidModelException("input " + input + " is missing");
        }
        return datum.asTensor();
    }

    private Tensor read(int input) {
        ModelLimits.check(tensor(input).size(), ModelLimits.LIST_LENGTH, "elements in a tensor that decides a shape");
        return trace().read(tensor(input));
    }

    private int single(int input) {
        if (tensor(input).size() != 1) {
            throw new BadRequestException("input " + input + " must have one element but is " + tensor(input));
        }
        return input;
    }
}
