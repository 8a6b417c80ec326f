package dev.tensite.core.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/**
 * The part of a trace that computes some symbols from those that are at hand.
 *
 * @param applications in the order in which they were traced
 * @param frontier the symbols at hand that this part reads, by rising id
 */
public record Cut(List<Application> applications, List<Symbol> frontier, List<Symbol> targets) {
    /** Walks back from the targets, as far as constants and the symbols that are at hand. */
    public static Cut of(List<Symbol> targets, Predicate<Symbol> atHand) {
        List<Application> applications = new ArrayList<>();
        List<Symbol> frontier = new ArrayList<>();
        BitSet seen = new BitSet();
        BitSet applied = new BitSet();
        Deque<Symbol> pending = new ArrayDeque<>(targets);
        while (!pending.isEmpty()) {
            Symbol symbol = pending.removeLast();
            if (symbol.constant() != null || seen.get(symbol.id())) {
                continue;
            }
            seen.set(symbol.id());
            Application producer = symbol.producer();
            if (producer == null || atHand.test(symbol)) {
                frontier.add(symbol);
            } else if (!applied.get(producer.firstResult())) {
                applied.set(producer.firstResult());
                applications.add(producer);
                List<Symbol> operands = producer.operands();
                for (int i = 0; i < operands.size(); i++) {
                    pending.addLast(operands.get(i));
                }
            }
        }

        frontier.sort(Comparator.comparingInt(Symbol::id));
        return new Cut(inOrder(applications, applied), frontier, targets);
    }

    /** Ids are dense, so placing each application by its own is several times quicker than comparing. */
    private static List<Application> inOrder(List<Application> applications, BitSet ids) {
        int first = Math.max(0, ids.nextSetBit(0));
        Application[] byId = new Application[ids.length() - first];
        for (Application application : applications) {
            byId[application.firstResult() - first] = application;
        }
        List<Application> ordered = new ArrayList<>(applications.size());
        for (int id = ids.nextSetBit(first); id >= 0; id = ids.nextSetBit(id + 1)) {
            ordered.add(byId[id - first]);
        }
        return ordered;
    }
}
