package dev.tensite.formats.onnx.graph;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The operators that Tensite has. Families add their lines one after another until a wanted operator is there: a line costs
 * a new JVM half a millisecond, and a model uses few of them. Thread-safe.
 */
public final class OperatorTable {
    private final Map<List<String>, Operator> operators = new LinkedHashMap<>();
    private final Iterator<Consumer<OperatorTable>> families;

    /** A family may refer to operators of those before it. */
    public OperatorTable(List<Consumer<OperatorTable>> families) {
        this.families = families.iterator();
    }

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

    public synchronized List<Operator> all() {
        families.forEachRemaining(family -> family.accept(this));
        return List.copyOf(operators.values());
    }

    /** An operator that Tensite has, for another to be written in terms of it. */
    public Operator get(Domain domain, String name) {
        return find(domain.id(), name).orElseThrow();
    }

    synchronized Optional<Operator> find(String domain, String name) {
        List<String> key = List.of(Domain.canonical(domain), name);
        while (!operators.containsKey(key) && families.hasNext()) {
            families.next().accept(this);
        }
        return Optional.ofNullable(operators.get(key));
    }

    private Operator put(Operator operator) {
        if (operators.put(List.of(operator.domain().id(), operator.name()), operator) != null) {
            throw new IllegalStateException(operator.name() + " is in the table twice");
        }
        return operator;
    }
}
