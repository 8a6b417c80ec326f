package dev.tensite.formats.onnx.graph;

import dev.tensite.InvalidModelException;
import dev.tensite.program.Ints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Puts the steps of one graph in an order in which each can run, and drops those that no output needs. */
final class Schedule {
    private Schedule() {}

    /** Keeps the given order where it works, since exporters list nodes so that values die young. */
    static List<Step> of(List<Step> steps, Ints outputs) {
        return withoutUnused(sorted(steps), outputs);
    }

    private static List<Step> sorted(List<Step> steps) {
        Map<Integer, Integer> producers = new HashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            for (int slot : steps.get(i).outputs().toArray()) {
                producers.put(slot, i);
            }
        }
        List<Step> order = new ArrayList<>(steps.size());
        BitSet entered = new BitSet();
        BitSet placed = new BitSet();
        // The stack is explicit because a chain of nodes can be longer than a thread's stack is deep.
        Deque<Integer> pending = new ArrayDeque<>();
        IntStream.range(0, steps.size()).forEach(pending::addLast);
        while (!pending.isEmpty()) {
            int current = pending.getFirst();
            if (entered.get(current)) {
                pending.removeFirst();
                if (!placed.get(current)) {
                    placed.set(current);
                    order.add(steps.get(current));
                }
                continue;
            }
            entered.set(current);
            for (int slot : steps.get(current).reads()) {
                Integer producer = producers.get(slot);
                if (producer != null && !placed.get(producer)) {
                    if (entered.get(producer)) {
                        throw new InvalidModelException(
                                steps.get(producer).label() + " is part of a cycle: it depends on its own output");
                    }
                    pending.addFirst(producer);
                }
            }
        }
        return order;
    }

    static List<Step> withoutUnused(List<Step> order, Ints outputs) {
        Set<Integer> used = new HashSet<>();
        addAll(outputs.toArray(), used);
        List<Step> kept = new ArrayList<>(order.size());
        for (Step step : order.reversed()) {
            int[] filled = step.outputs().toArray();
            boolean needed = false;
            for (int i = 0; i < filled.length; i++) {
                filled[i] = used.contains(filled[i]) ? filled[i] : Step.NONE;
                needed |= filled[i] != Step.NONE;
            }
            if (needed) {
                kept.add(step.withOutputs(Ints.of(filled)));
                addAll(step.reads(), used);
            }
        }
        return List.copyOf(kept.reversed());
    }

    private static void addAll(int[] slots, Set<Integer> set) {
        for (int slot : slots) {
            set.add(slot);
        }
    }
}
