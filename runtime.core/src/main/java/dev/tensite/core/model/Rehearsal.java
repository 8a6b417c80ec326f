package dev.tensite.core.model;

import dev.tensite.Port;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.call.Runner;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Holds;
import dev.tensite.core.trace.ModelFunction;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets the JIT to compile the path that a new input shape takes. That path runs once per shape, so by itself it would
 * stay several times slower for a service's first few hundred shapes. For a sizeable model with open dimensions, a thread
 * traces and prepares a call again and again, and drops the results.
 *
 * <p>This takes a processor, and its garbage makes the collector grow the heap. So it gets a few rounds after the first
 * call, while the service is cold anyway, and stands back then only for a long call. The rest wait until a second shape
 * shows that shapes do vary, and run between calls.
 */
final class Rehearsal {
    /** For all models of a runtime, which share that path. The JIT compiles a method after 200 calls. */
    static final int MAX_ROUNDS = 300;

    /** Enough to get the steps that run for every node out of the interpreter. */
    static final int FIRST_ROUNDS = 50;

    private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);

    /** A smaller program is cheap to make even in the JVM's interpreter. */
    private static final int MIN_NODES = 100;

    private static final Duration SPELL = Duration.ofMillis(2500);

    /** The model's kernels get the JIT first, for this long at most. */
    private static final Duration KERNELS_FIRST = Duration.ofMillis(1500);

    /** A process that makes one call is gone by then. */
    private static final Duration PAUSE = Duration.ofMillis(100);

    private static final long LONG_CALL_NANOS = Duration.ofMillis(200).toNanos();

    private enum State {
        AWAITS_CALL,
        UNDER_WAY,
        AWAITS_OTHER_SHAPE,
        OVER
    }

    private final Runner runner;
    private final Dispatcher dispatcher;
    private final Holds model;
    private final AtomicInteger roundsLeft;
    private final AtomicReference<State> state;
    private volatile List<TensorType> firstTypes = List.of();
    private volatile long lastCallEnd;
    private volatile boolean varies;

    /** Spells follow one another, so one thread at a time counts here. */
    private int rounds;

    Rehearsal(ModelDefinition definition, Runner runner, Dispatcher dispatcher, Holds model, AtomicInteger roundsLeft) {
        this.runner = runner;
        this.dispatcher = dispatcher;
        this.model = model;
        this.roundsLeft = roundsLeft;
        boolean due = definition.isPure() && definition.inputs().stream().anyMatch(Rehearsal::isOpen);
        this.state = new AtomicReference<>(due ? State.AWAITS_CALL : State.OVER);
    }

    private static boolean isOpen(Port port) {
        return port.dimensions()
                .map(shape -> shape.stream().anyMatch(axis -> axis.extent().isEmpty()))
                .orElse(true);
    }

    void afterCall(ModelFunction function, List<Tensor> inputs) {
        State seen = state.get();
        if (seen == State.OVER || (seen == State.AWAITS_OTHER_SHAPE && !varies && isFirstShape(inputs))) {
            return;
        }
        lastCallEnd = System.nanoTime();
        if (!firstTypes.isEmpty() && !isFirstShape(inputs)) {
            varies = true;
        }
        if (seen != State.UNDER_WAY && state.compareAndSet(seen, State.UNDER_WAY)) {
            List<TensorType> types = inputs.stream().map(Tensor::type).toList();
            firstTypes = types;
            Thread.ofPlatform().daemon().name("tensite-rehearsal").start(() -> {
                boolean unfinished = spell(function, types);
                state.set(unfinished && seen == State.AWAITS_CALL ? State.AWAITS_OTHER_SHAPE : State.OVER);
            });
        }
    }

    private boolean isFirstShape(List<Tensor> inputs) {
        List<TensorType> first = firstTypes;
        boolean same = first.size() == inputs.size();
        for (int i = 0; same && i < first.size(); i++) {
            same = first.get(i).equals(inputs.get(i).type());
        }
        return same;
    }

    /** Returns whether another spell would be of use. */
    private boolean spell(ModelFunction function, List<TensorType> types) {
        long end = System.nanoTime() + SPELL.toNanos();
        try {
            Thread.sleep(PAUSE);
            dispatcher.awaitWarm(KERNELS_FIRST);

            while (roundsLeft.get() > 0 && (varies || rounds < FIRST_ROUNDS) && System.nanoTime() - end < 0) {
                boolean mayWait = rounds >= FIRST_ROUNDS || System.nanoTime() - lastCallEnd > LONG_CALL_NANOS;
                if (mayWait && dispatcher.registry().isBusy()) {
                    Thread.sleep(PAUSE);
                } else if (round(function, types)) {
                    rounds++;
                } else {
                    return false;
                }
            }
            LOG.debug("Rehearsed a new shape; {} rounds are left", roundsLeft);
            return roundsLeft.get() > 0;
        } catch (TensiteException | InterruptedException | LinkageError e) {
            // The model is several programs, or its site or the framework went away. No call depends on this.
            LOG.debug("Stopped rehearsing", e);
            return false;
        }
    }

    /** Returns whether it is worth repeating. */
    private boolean round(ModelFunction function, List<TensorType> types) {
        if (!model.acquire()) {
            return false;
        }
        try {
            boolean sizeable = runner.rehearse(function, types) >= MIN_NODES;
            return sizeable && roundsLeft.decrementAndGet() > 0;
        } finally {
            model.release();
        }
    }
}
