package dev.tensite.core.expr;

import dev.tensite.BadRequestException;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Port;
import dev.tensite.core.model.ModelDefinition;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A Java lambda as a model. */
public final class FormulaDefinition implements ModelDefinition {
    private final Formula formula;
    private final Callees callees;

    public FormulaDefinition(Formula formula, Callees callees) {
        this.formula = formula;
        this.callees = callees;
    }

    @Override
    public List<Port> inputs() {
        return formula.inputs();
    }

    @Override
    public List<Port> outputs() {
        return formula.outputs();
    }

    @Override
    public Map<String, String> metadata() {
        return Map.of();
    }

    @Override
    public List<Term> trace(Trace trace, Map<String, Term> inputs, List<String> outputs) {
        Map<String, Expr> arguments = new LinkedHashMap<>();
        inputs.forEach((name, term) -> arguments.put(name, new TracedExpr(term, callees)));
        Map<String, Expr> results = formula.apply(Collections.unmodifiableMap(arguments));
        List<Term> terms = new ArrayList<>();
        for (String name : outputs) {
            if (!(results.get(name) instanceof TracedExpr result)) {
                throw new BadRequestException("the formula gave no output \"" + name + "\", only " + results.keySet());
            }
            terms.add(trace.own(result.term()));
        }
        return terms;
    }
}
