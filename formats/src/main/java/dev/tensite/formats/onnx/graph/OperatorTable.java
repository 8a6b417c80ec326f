package dev.tensite.formats.onnx.graph;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operators that Tensite has. Each family adds its lines, and after that the table is only read. */
public final class OperatorTable {
    private final Map<List<String>, Operator> operators = new LinkedHashMap<>();

    /** Adds an operator of the default domain that gives one tensor, from an opset up to the newest. */
    public Operator add(String name, int since, Rule.Single rule) {
        return add(Domain.ONNX, name, since, rule);
    }

    public Operator add(Domain domain, String name, int since, Rule.Single rule) {
        return put(new Operator(domain, name, since, call -> List.of(Datum.of(rule.apply(call)))));
    }

    public Operator addSeveral(String name, int since, Rule.Several rule) {
        return addSeveral(Domain.ONNX, name, since, rule);
    }

    public Operator addSeveral(Domain domain, String name, int since, Rule.Several rule) {
        return put(new Operator(domain, name, since, call -> Datum.ofEach(rule.apply(call))));
    }

    /** Adds an operator whose outputs may be sequences or optionals. */
    public Operator addGeneral(String name, int since, Rule rule) {
        return put(new Operator(Domain.ONNX, name, since, rule));
    }

    public List<Operator> all() {
        return List.copyOf(operators.values());
    }

    /** An operator that is in the table already, for another to be written in terms of it. */
    public Operator get(Domain domain, String name) {
        return find(domain.id(), name).orElseThrow();
    }

    Optional<Operator> find(String domain, String name) {
        return Optional.ofNullable(operators.get(List.of(Domain.canonical(domain), name)));
    }

    private Operator put(Operator operator) {
        if (operators.put(List.of(operator.domain().id(), operator.name()), operator) != null) {
            throw new IllegalStateException(operator.name() + " is in the table twice");
        }
        return operator;
    }
}
