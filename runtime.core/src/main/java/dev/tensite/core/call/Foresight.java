package dev.tensite.core.call;

import dev.tensite.TensiteException;
import dev.tensite.TensorType;
import dev.tensite.core.trace.ModelFunction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Prepares the shapes that are likely to come, on a thread that ends when none is left. Tracing and preparing run once per
 * shape, so the JIT is slow to compile them: a service's first new shapes would each cost several times what later ones do.
 * A model that keeps to a few shapes starts no thread. Thread-safe.
 */
final class Foresight {
    /** So many new shapes have to lie in one {@link Series}. */
    static final int EVIDENCE = 4;

    /** A smaller program is cheap to make even in the JVM's interpreter. */
    static final int MIN_NODES = 100;

    /**
     * For the life of a model, as the {@link StageCache} counts them. This is nearly 300 shapes of a six-layer encoder, which
     * take about a second and 50 MB.
     */
    static final int MAX_NODES = 100_000;

    private static final Logger LOG = LoggerFactory.getLogger(Foresight.class);

    private final Runner runner;
    private final List<List<TensorType>> seen = new ArrayList<>();
    private final SequencedSet<List<TensorType>> pending = new LinkedHashSet<>();
    private @Nullable ModelFunction followed;
    private boolean working;
    private long nodesLeft;

    Foresight(Runner runner, int maxNodes) {
        this.runner = runner;
        this.nodesLeft = maxNodes;
    }

    /** Notes that a call had to trace a function, which gave one program of so many nodes. */
    synchronized void traced(ModelFunction function, List<TensorType> types, int nodes) {
        if (!function.isPure() || nodes < MIN_NODES || nodesLeft <= 0) {
            return;
        }
        if (!function.equals(followed)) {
            followed = function;
            seen.clear();
            pending.clear();
        }
        seen.add(types);
        if (seen.size() > EVIDENCE) {
            seen.removeFirst();
        }
        if (seen.size() == EVIDENCE && pending.size() <= Series.MAX_SPAN) {
            pending.addAll(guesses());
        }
        if (!working && !pending.isEmpty()) {
            working = true;
            Thread.ofPlatform().daemon().name("tensite-foresight").start(this::work);
        }
    }

    private List<List<TensorType>> guesses() {
        try {
            return Series.around(seen);
        } catch (TensiteException e) {
            LOG.debug("A series of shapes leads to one that no tensor can have", e);
            return List.of();
        }
    }

    /** Ends the work for good, after the shape that is under way. */
    synchronized void stop() {
        nodesLeft = 0;
    }

    private void work() {
        try {
            for (Guess guess = next(0); guess != null; ) {
                guess = next(runner.prepare(guess.function(), guess.types()));
            }
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            // The model or the heap does not take that shape, or the site or the framework went away. No call depends
            // on this.
            LOG.debug("Stopped preparing shapes ahead", e);
            stop();
        }
    }

    private record Guess(ModelFunction function, List<TensorType> types) {}

    private synchronized @Nullable Guess next(long nodesUsed) {
        nodesLeft -= nodesUsed;
        if (nodesLeft > 0 && followed != null && !pending.isEmpty()) {
            return new Guess(followed, pending.removeFirst());
        }
        working = false;
        pending.clear();
        return null;
    }
}
