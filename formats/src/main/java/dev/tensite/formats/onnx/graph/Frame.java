package dev.tensite.formats.onnx.graph;

import dev.tensite.InvalidModelException;
import dev.tensite.TensiteException;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.file.Faults;
import dev.tensite.formats.onnx.file.ModelLimits;
import dev.tensite.program.Constant;
import dev.tensite.program.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.ListIterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The values of a model's slots in one trace, and the walk that fills them. */
final class Frame {
    private static final Datum NOTHING = new Datum.Nothing();

    private final Trace trace;
    private final List<@Nullable Constant> weights;
    private final @Nullable Datum[] slots;

    /** The slots that may depend on an input or its shape. The others derive from weights alone. */
    private final boolean[] varying;

    private final Precedents precedents = new Precedents();
    private long visits;

    Frame(Trace trace, List<@Nullable Constant> weights) {
        this.trace = trace;
        this.weights = weights;
        this.slots = new Datum[weights.size()];
        this.varying = new boolean[slots.length];
    }

    Trace trace() {
        return trace;
    }

    List<@Nullable Constant> weights() {
        return weights;
    }

    Datum get(int slot) {
        if (slot == Step.NONE) {
            return NOTHING;
        }
        Datum datum = slots[slot];
        if (datum == null) {
            Constant weight = weights.get(slot);
            if (weight == null) {
                return NOTHING;
            }
            datum = Datum.of(trace.constant(weight));
            slots[slot] = datum;
        }
        return datum;
    }

    List<Datum> getAll(Ints wanted) {
        return Arrays.stream(wanted.toArray()).mapToObj(this::get).toList();
    }

    void set(int slot, Datum datum) {
        slots[slot] = datum;
        varying[slot] = true;
    }

    List<Datum> walk(List<Step> steps, Ints outputs) {
        visits += 1 + steps.size();
        ModelLimits.check(visits, ModelLimits.VISITS, "nodes to trace");
        ListIterator<Step> cursor = steps.listIterator();
        String place = trace.label();
        return trace.keeping(() -> stillNeeded(steps.subList(cursor.previousIndex(), steps.size()), outputs), () -> {
            while (cursor.hasNext()) {
                run(cursor.next());
            }
            trace.label(place);
            return getAll(outputs);
        });
    }

    private List<Term> stillNeeded(List<Step> remaining, Ints outputs) {
        BitSet needed = new BitSet();
        Arrays.stream(outputs.toArray()).filter(slot -> slot != Step.NONE).forEach(needed::set);
        remaining.forEach(step -> Arrays.stream(step.reads()).forEach(needed::set));
        // An earlier trip through a loop's body has left values in the slots that this one is yet to fill.
        remaining.forEach(step -> Arrays.stream(step.outputs().toArray())
                .filter(slot -> slot != Step.NONE)
                .forEach(needed::clear));
        List<Term> terms = new ArrayList<>();
        needed.stream().forEach(slot -> {
            if (slots[slot] instanceof Datum.Single(Term term)) {
                terms.add(term);
            } else if (slots[slot] instanceof Datum.Sequence(List<Term> elements)) {
                terms.addAll(elements);
            }
        });
        return terms;
    }

    private void run(Step step) {
        trace.label(step.label());
        boolean varies = anyVaries(step.inputs()) || anyVaries(step.captures());
        try {
            List<Datum> results = resultsOf(step, varies);
            for (int i = 0; i < step.outputs().size(); i++) {
                int slot = step.outputs().get(i);
                if (slot != Step.NONE) {
                    if (i >= results.size()) {
                        throw new InvalidModelException("it gives no output " + i);
                    }
                    slots[slot] = results.get(i);
                    varying[slot] = varies;
                }
            }
        } catch (TensiteException e) {
            throw Faults.within(step.label(), e);
        } catch (IndexOutOfBoundsException
                | NegativeArraySizeException
                | NoSuchElementException
                | ArithmeticException
                | IllegalArgumentException e) {
            // Rules check what a user can get wrong. A forged file can still drive their arithmetic out of range.
            throw new InvalidModelException(
                    step.label() + ": its attributes and inputs do not fit together (" + e.getMessage() + ")", e);
        }
    }

    private List<Datum> resultsOf(Step step, boolean varies) {
        List<Object> key = Precedents.keyOf(step, this);
        List<Datum> results = key == null ? null : precedents.find(key);
        if (results == null) {
            Call call = new Call(this, step);
            results = varies ? call.apply() : trace.onWeights(call::apply);
            if (key != null) {
                precedents.note(key, results);
            }
        }
        return results;
    }

    private boolean anyVaries(Ints read) {
        for (int i = 0; i < read.size(); i++) {
            if (read.get(i) != Step.NONE && varying[read.get(i)]) {
                return true;
            }
        }
        return false;
    }
}
