package dev.tensite.cuda.run;

import dev.tensite.core.reuse.Command;
import dev.tensite.core.reuse.Segment;
import dev.tensite.cuda.driver.LoadedKernel;
import dev.tensite.cuda.memory.Store;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.cuda.plan.Weight;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A prepared plan. It is bound when it runs, and may be unbound whenever it does not. Thread-safe. */
final class Routine {
    /** Every so many launches one stays eager, which bounds a graph's memory and the time that its capture takes. */
    static final int MAX_GRAPH_LAUNCHES = 1024;

    private final Plan plan;
    private final List<Segment> segments;
    private final long deviceBytes;
    private final Consumer<Routine> beforeUnbinding;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicInteger running = new AtomicInteger();

    /** Keeps what was compiled for the plan from being evicted by programs that come and go, as in a swap's checks. */
    private List<Store<Kernel, LoadedKernel>.Claim> compiled;

    private @Nullable Binding binding;
    private volatile long lastEntered;
    private volatile boolean hasRun;

    Routine(Plan plan, List<Store<Kernel, LoadedKernel>.Claim> compiled, long tick, Consumer<Routine> beforeUnbinding) {
        this.plan = plan;
        this.compiled = compiled;
        this.lastEntered = tick;
        this.beforeUnbinding = beforeUnbinding;
        this.segments = segmentsOf(plan);
        this.deviceBytes = plan.arenaBytes()
                + plan.weights().stream().mapToLong(Weight::byteSize).sum();
    }

    private static List<Segment> segmentsOf(Plan plan) {
        List<Command> commands = new ArrayList<>();
        commands.add(new Command(Command.Phase.INITIALISATION, false));
        commands.add(new Command(Command.Phase.DYNAMIC_BINDING, false));
        int firstLaunch = commands.size();
        for (int count = 1; count <= plan.launches().size(); count++) {
            commands.add(new Command(Command.Phase.COMPUTE, count % (MAX_GRAPH_LAUNCHES + 1) != 0));
        }
        commands.add(new Command(Command.Phase.RESULT_BINDING, false));
        return Segment.of(commands).stream()
                .map(segment -> new Segment(segment.start() - firstLaunch, segment.end() - firstLaunch))
                .toList();
    }

    Plan plan() {
        return plan;
    }

    /** The runs of launches that can be graphs, as positions among the plan's launches. */
    List<Segment> segments() {
        return segments;
    }

    /** The least device memory that a run needs. */
    long deviceBytes() {
        return deviceBytes;
    }

    /** Begins a run, which must {@link #leave}. */
    Binding enter(long tick, Supplier<Binding> binder) {
        lock.lock();
        try {
            if (binding == null) {
                binding = binder.get();
            }
            running.incrementAndGet();
            lastEntered = tick;
            return binding;
        } finally {
            lock.unlock();
        }
    }

    void leave() {
        running.decrementAndGet();
    }

    long lastEntered() {
        return lastEntered;
    }

    /** Whether a run has succeeded. Most shapes come only once, and are not worth a capture. */
    boolean hasRun() {
        return hasRun;
    }

    void noteRun() {
        hasRun = true;
    }

    /** Lets go of the kernels and weights, unless a run has them or is getting them. */
    void unbindIfIdle() {
        if (lock.tryLock()) {
            try {
                unbind();
            } finally {
                lock.unlock();
            }
        }
    }

    /** Lets go of the kernels and weights, unless a run has them. */
    void unbind() {
        lock.lock();
        try {
            if (running.get() > 0) {
                return;
            }
            compiled.forEach(Store.Claim::close);
            compiled = List.of();
            Binding bound = binding;
            if (bound != null) {
                binding = null;
                beforeUnbinding.accept(this);
                bound.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
