package dev.tensite.core.model;

import dev.tensite.BadRequestException;
import dev.tensite.Dimension;
import dev.tensite.InvalidModelException;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.trace.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Holds calls to a model's ports, with errors that name the input and what the model wants. */
final class Signature {
    private static final int MAX_LISTED = 12;

    private final List<Port> inputs;
    private final List<String> inputNames;
    private final List<String> outputNames;

    Signature(List<Port> inputs, List<Port> outputs) {
        this.inputs = inputs;
        this.inputNames = inputs.stream().map(Port::name).toList();
        this.outputNames = outputs.stream().map(Port::name).toList();
        if (Set.copyOf(inputNames).size() < inputNames.size()) {
            throw new InvalidModelException("two of the model's inputs have one name: " + listed(inputNames));
        }
    }

    List<String> outputNames() {
        return outputNames;
    }

    /** The names of the inputs that every call must give. */
    List<String> requiredNames() {
        return inputs.stream()
                .filter(port -> !port.isOptional())
                .map(Port::name)
                .toList();
    }

    /** Puts the names that a call gives into the model's order, after checking that none is unknown or missing. */
    List<String> order(Map<String, ?> given) {
        List<String> unknown = given.keySet().stream()
                .filter(name -> name == null || !inputNames.contains(name))
                .map(String::valueOf)
                .sorted()
                .toList();
        List<Port> missing = inputs.stream()
                .filter(port -> !port.isOptional() && given.get(port.name()) == null)
                .toList();
        List<String> complaints = new ArrayList<>();
        if (!unknown.isEmpty()) {
            complaints.add("the model has no input " + listed(unknown));
        }
        missing.stream()
                .limit(MAX_LISTED)
                .forEach(port ->
                        complaints.add("input \"" + port.name() + "\" (" + port.describeType() + ") is missing"));
        if (complaints.isEmpty()) {
            return inputNames.stream().filter(name -> given.get(name) != null).toList();
        }
        if (missing.isEmpty()) {
            complaints.add("its inputs are " + listed(inputNames));
        }
        throw new BadRequestException(String.join("; ", complaints));
    }

    /** Names inputs that are given by position. */
    Map<String, Tensor> named(Tensor[] tensors) {
        if (tensors.length > inputs.size()) {
            throw new BadRequestException(tensors.length + " inputs were given but the model has " + inputs.size()
                    + ": " + listed(inputNames));
        }
        Map<String, Tensor> named = new HashMap<>();
        for (int i = 0; i < tensors.length; i++) {
            named.put(inputNames.get(i), tensors[i]);
        }
        return named;
    }

    void checkOutputs(List<String> wanted) {
        for (String name : wanted) {
            if (!outputNames.contains(name)) {
                throw noOutput(name, outputNames);
            }
        }
    }

    static BadRequestException noOutput(String name, List<String> names) {
        return new BadRequestException("there is no output \"" + name + "\"; the outputs are " + listed(names));
    }

    /** Checks types and shapes. A vector of one element passes for a scalar, since many callers give one. */
    Map<String, Term> conform(List<String> names, List<Term> terms) {
        Map<String, Term> conformed = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            Port port = inputs.get(inputNames.indexOf(names.get(i)));
            Term term = terms.get(i);
            boolean wantsScalar = port.dimensions().filter(List::isEmpty).isPresent();
            Term shaped = wantsScalar && term.rank() == 1 && term.size() == 1 ? term.reshape() : term;
            if (!fits(shaped.type(), port)) {
                throw new BadRequestException("input \"" + port.name() + "\" is " + term.type()
                        + " but the model wants " + port.describeType());
            }
            conformed.put(port.name(), shaped);
        }
        return conformed;
    }

    private static boolean fits(TensorType type, Port port) {
        if (port.elementType().orElse(type.elementType()) != type.elementType()) {
            return false;
        }
        if (port.dimensions().isEmpty()) {
            return true;
        }
        List<Dimension> dimensions = port.dimensions().get();
        return dimensions.size() == type.rank()
                && IntStream.range(0, type.rank())
                        .allMatch(axis -> dimensions.get(axis).extent().orElse(type.extent(axis)) == type.extent(axis));
    }

    private static String listed(List<String> names) {
        String some =
                names.stream().limit(MAX_LISTED).map(name -> "\"" + name + "\"").collect(Collectors.joining(", "));
        return names.size() > MAX_LISTED ? some + " and " + (names.size() - MAX_LISTED) + " more" : some;
    }
}
