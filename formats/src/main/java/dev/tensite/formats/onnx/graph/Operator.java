package dev.tensite.formats.onnx.graph;

import java.util.List;

/** One line of the operator table. The methods that return it refine it while the table is being filled. */
public final class Operator {
    private final Domain domain;
    private final String name;
    private final int since;
    private final Rule rule;
    private int until;
    private boolean widened;
    private boolean typesAlone;
    private List<String> typeAttributes = List.of();
    private String note = "";

    Operator(Domain domain, String name, int since, Rule rule) {
        this.domain = domain;
        this.name = name;
        this.since = since;
        this.rule = rule;
        this.until = domain.newest();
    }

    /** Ends the range of opsets, for an operator that was withdrawn. */
    public Operator until(int opset) {
        until = opset;
        return this;
    }

    /**
     * Has 16-bit floats computed in float32 and rounded once. The rule sees such inputs as float32, and if the first
     * float input was one, its float32 outputs are rounded to that type.
     */
    public Operator widened() {
        widened = true;
        return this;
    }

    /** Says that the rule looks at its inputs' types and shapes, and at nothing else of them. */
    public Operator ofTypesAlone() {
        typesAlone = true;
        return this;
    }

    /** Names attributes that hold an element type, so that loading can refuse a type that Tensite lacks. */
    public Operator typeAttributes(String... names) {
        typeAttributes = List.of(names);
        return this;
    }

    /** Adds a sentence to the manual's table, on what is left out or settled where the specification is open. */
    public Operator note(String sentence) {
        note = sentence;
        return this;
    }

    public Domain domain() {
        return domain;
    }

    public String name() {
        return name;
    }

    public int firstOpset() {
        return since;
    }

    public int lastOpset() {
        return until;
    }

    public String remark() {
        return note;
    }

    Rule rule() {
        return rule;
    }

    boolean readsTypesAlone() {
        return typesAlone;
    }

    boolean isWidened() {
        return widened;
    }

    List<String> attributesWithTypes() {
        return typeAttributes;
    }
}
