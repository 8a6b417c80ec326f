package dev.tensite.core.model;

import dev.tensite.Port;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.call.Runner;
import dev.tensite.core.sites.Holds;
import dev.tensite.core.trace.ModelFunction;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets the JIT to compile the path that a new input shape takes. That path runs once per shape, so by itself it would
 * stay several times slower for a service's first few hundred shapes. After the first call of a sizeable model with
 * open dimensions, a thread traces and prepares that call again and again, for a bounded time, and drops the results.
 */
final class Rehearsal {
    private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);

    /** A smaller program is cheap to make even in the JVM's interpreter. */
    private static final int MIN_NODES = 100;

    /** The JIT compiles a method after 200 calls, and some run only once a round. */
    private static final int MAX_ROUNDS = 300;

    private static final long MAX_NANOS = Duration.ofSeconds(4).toNanos();
    private static final long FAST_NANOS_PER_NODE = 5000;

    /** The model's kernels get the JIT first, and a process that makes one call is gone by then. */
    private static final Duration DELAY = Duration.ofMillis(1500);

    private final Runner runner;
    private final Holds model;
    private final AtomicBoolean due;

    Rehearsal(ModelDefinition definition, Runner runner, Holds model) {
        this.runner = runner;
        this.model = model;
        this.due = new AtomicBoolean(
                definition.isPure() && definition.inputs().stream().anyMatch(Rehearsal::isOpen));
    }

    private static boolean isOpen(Port port) {
        return port.dimensions()
                .map(shape -> shape.stream().anyMatch(axis -> axis.extent().isEmpty()))
                .orElse(true);
    }

    void startOnce(ModelFunction function, List<Tensor> inputs) {
        if (due.get() && due.getAndSet(false)) {
            List<TensorType> types = inputs.stream().map(Tensor::type).toList();
            Thread.ofPlatform().daemon().name("tensite-rehearsal").start(() -> run(function, types));
        }
    }

    private void run(ModelFunction function, List<TensorType> types) {
        try {
            Thread.sleep(DELAY);
            long end = System.nanoTime() + MAX_NANOS;
            int rounds = 0;
            while (rounds < MAX_ROUNDS && System.nanoTime() - end < 0 && isWorthRepeating(function, types)) {
                rounds++;
            }
            LOG.debug("Rehearsed a new shape {} times", rounds);
        } catch (TensiteException | InterruptedException | LinkageError e) {
            // The model is several programs, or its site or the framework went away. No call depends on this.
            LOG.debug("Stopped rehearsing", e);
        }
    }

    private boolean isWorthRepeating(ModelFunction function, List<TensorType> types) {
        if (!model.acquire()) {
            return false;
        }
        try {
            long start = System.nanoTime();
            int nodes = runner.rehearse(function, types);
            return nodes >= MIN_NODES && System.nanoTime() - start > nodes * FAST_NANOS_PER_NODE;
        } finally {
            model.release();
        }
    }
}
