package dev.tensite.cuda.run;

import dev.tensite.Tensor;
import dev.tensite.core.reuse.Recordings;
import dev.tensite.core.sites.Holds;
import dev.tensite.cuda.driver.Context;
import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.cuda.driver.Timeline;
import dev.tensite.cuda.memory.Arenas;
import dev.tensite.cuda.memory.DeviceMemory;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.program.Scope;
import dev.tensite.site.CallContext;
import dev.tensite.site.Evidence;
import dev.tensite.site.Executable;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs plans on one GPU, and owns all that is kept there for them. Thread-safe. */
public final class Engine implements AutoCloseable {
    /** How long work that outlasts {@link #close} may still take before the device counts as hung. */
    private static final long CLOSING_NANOS = Duration.ofMinutes(1).toNanos();

    /**
     * The bounds that no setting changes.
     *
     * @param streams how many calls are on the device at once
     * @param kernels how many compiled kernels are kept
     * @param stagingBytes the most pinned memory of one stream, a power of two
     */
    public record Sizes(int streams, int kernels, int stagingBytes) {
        public static final Sizes USUAL = new Sizes(4, 512, 32 << 20);
    }

    /** What a call does to get its memory. Each step follows when the one before it ran out. */
    private enum Thrift {
        NONE,
        /** Waits until no other call holds memory, and takes no more than it needs. */
        ALONE,
        /** Also frees all that the engine keeps. */
        TRIMMED
    }

    private final Context context;
    private final Supplier<Limits> limits;
    private final DeviceMemory memory;
    private final Residents residents;
    private final Graphs graphs;
    private final Arenas arenas;
    private final Lanes lanes;
    private final Set<Routine> routines = ConcurrentHashMap.newKeySet();
    private final AtomicLong ticks = new AtomicLong();
    private final AtomicReference<Evidence> unflushed = new AtomicReference<>(Evidence.none());

    /** Everything that calls the driver has a hold, so that the last one out frees the device. */
    private final Holds holds = new Holds(this::freeAll);

    private final AtomicReference<@Nullable Long> closedAt = new AtomicReference<>();

    /** Takes over the context. Nothing happens on the device before the first plan. */
    public Engine(Context context, Sizes sizes, Supplier<Limits> limits) {
        this.context = context;
        this.limits = limits;
        this.memory = new DeviceMemory(context, () -> limits.get().memoryBytes());
        this.residents = new Residents(context, memory, sizes.kernels());
        this.graphs = new Graphs(context, limits);
        this.arenas = new Arenas(memory, graphs);
        this.lanes = new Lanes(sizes.streams(), () -> new Lane(context, sizes.stagingBytes(), this::isHopeless));
    }

    /** Compiles the kernels of a plan that are not compiled yet. Weights go up with the first run. */
    public Executable prepare(Plan plan) {
        return holding(() -> {
            Routine routine = new Routine(plan, residents.claimAll(plan), ticks.incrementAndGet(), graphs::dropFor);
            routines.add(routine);
            shedKernels();
            return new Prepared(routine);
        });
    }

    private final class Prepared implements Executable {
        private final Routine routine;

        Prepared(Routine routine) {
            this.routine = routine;
        }

        @Override
        public List<Tensor> run(List<Tensor> inputs, CallContext call) {
            call.checkpoint();
            // A call that can never fit must not cost other models their weights and graphs.
            memory.requirePossible(routine.deviceBytes());
            Traffic traffic = new Traffic();
            List<Tensor> outputs = holding(() -> new Call(routine, inputs, call, traffic).run(Thrift.NONE));
            traffic.reportTo(call);
            unflushed.updateAndGet(traffic::addTo);
            return outputs;
        }

        @Override
        public void close() {
            ifOpen(() -> {
                routine.unbind();
                routines.remove(routine);
            });
        }
    }

    /** One call's way to its lane, its binding and its arena. */
    private final class Call {
        private final Routine routine;
        private final List<Tensor> inputs;
        private final CallContext call;
        private final Traffic traffic;

        Call(Routine routine, List<Tensor> inputs, CallContext call, Traffic traffic) {
            this.routine = routine;
            this.inputs = inputs;
            this.call = call;
            this.traffic = traffic;
        }

        List<Tensor> run(Thrift thrift) {
            try {
                return lanes.with(thrift != Thrift.NONE, call, lane -> runOn(lane, thrift));
            } catch (SiteOutOfMemoryException e) {
                if (thrift == Thrift.TRIMMED) {
                    // The weights that went up so far are of no use, and others need the room.
                    long _ = trimHeld();
                    throw e;
                }
                return run(thrift == Thrift.NONE ? Thrift.ALONE : Thrift.TRIMMED);
            }
        }

        private List<Tensor> runOn(Lane lane, Thrift thrift) {
            if (thrift == Thrift.TRIMMED) {
                long _ = trimHeld();
            }
            Binding binding = routine.enter(ticks.incrementAndGet(), () -> bind(lane));
            try {
                DeviceBlock arena = arenas.take(
                        routine.plan().arenaBytes(), block -> graphs.has(routine, block), thrift != Thrift.NONE);
                try {
                    return runIn(new Pass(routine.plan(), binding, arena, lane, traffic, call));
                } finally {
                    arenas.giveBack(arena);
                }
            } finally {
                routine.leave();
            }
        }

        private Binding bind(Lane lane) {
            Binding binding = Binding.of(routine.plan(), residents, lane, traffic, call);
            shedKernels();
            return binding;
        }

        private List<Tensor> runIn(Pass pass) {
            List<Graphs.Held> held = List.of();
            try {
                if (limits.get().graphUse() == Limits.GraphUse.OFF) {
                    return runWithoutGraphs(pass);
                }
                boolean first = !routine.hasRun();
                if (!first) {
                    record(pass);
                    held = graphs.hold(routine, pass.arena());
                }
                List<Tensor> outputs = pass.run(inputs, held);
                routine.noteRun();
                if (first && graphs.isPreparing()) {
                    record(pass);
                    pass.lane().settle(traffic);
                }
                return outputs;
            } catch (RuntimeException | Error e) {
                pass.lane().settleAfter(e, traffic);
                throw e;
            } finally {
                held.forEach(graph -> graph.holds().release());
            }
        }

        private List<Tensor> runWithoutGraphs(Pass pass) {
            if (!call.isObserved()) {
                return pass.run(inputs, List.of());
            }
            try (Timeline timeline = new Timeline(context, pass.lane().stream())) {
                return pass.runTimed(inputs, timeline);
            }
        }

        private void record(Pass pass) {
            graphs.record(routine, pass.binding(), pass.arena(), pass.lane().stream());
        }
    }

    /** Unbinds the routines that ran longest ago, until the kernels that the others use fit their cache. */
    private void shedKernels() {
        if (!residents.hasTooManyKernels()) {
            return;
        }
        // The times are read once, since they change under a sort.
        List<Map.Entry<Routine, Long>> byAge = routines.stream()
                .map(routine -> Map.entry(routine, routine.lastEntered()))
                .sorted(Map.Entry.comparingByValue())
                .toList();
        for (int i = 0; i < byAge.size() && residents.hasTooManyKernels(); i++) {
            byAge.get(i).getKey().unbindIfIdle();
        }
    }

    /** Frees every arena, weight, graph and pinned block that no running call has. Returns the device's bytes. */
    public long trim() {
        AtomicLong freed = new AtomicLong();
        ifOpen(() -> freed.set(trimHeld()));
        return freed.get();
    }

    private long trimHeld() {
        routines.forEach(Routine::unbindIfIdle);
        lanes.closeIdle();
        return arenas.freeIdle(_ -> true) + residents.freeUnusedWeights();
    }

    public void release(Scope scope) {
        ifOpen(() -> residents.forgetWeights(scope));
    }

    /** Drops the compiled kernels and the graphs. Plans that are bound keep their kernels until they are closed. */
    public void startAfresh() {
        ifOpen(() -> {
            graphs.startAfresh();
            residents.forgetKernels();
        });
    }

    /** Tells what has run since the last time. */
    public Evidence takeEvidence() {
        return unflushed.getAndSet(Evidence.none());
    }

    public Recordings.Tally recordings() {
        return graphs.tally();
    }

    public void seal() {
        graphs.seal();
    }

    private <T> T holding(Supplier<T> work) {
        if (closedAt.get() != null || !holds.acquire()) {
            throw new SiteException("site \"" + context.site() + "\" is closed");
        }
        try {
            return work.get();
        } finally {
            holds.release();
        }
    }

    private void ifOpen(Runnable work) {
        if (holds.acquire()) {
            try {
                work.run();
            } finally {
                holds.release();
            }
        }
    }

    private boolean isHopeless() {
        Long since = closedAt.get();
        return since != null && System.nanoTime() - since > CLOSING_NANOS;
    }

    /** Refuses new calls, and frees everything when the running ones have ended. */
    @Override
    public void close() {
        if (closedAt.compareAndSet(null, System.nanoTime())) {
            holds.release();
        }
    }

    private void freeAll() {
        long _ = trimHeld();
        routines.clear();
        residents.forgetKernels();
        context.close();
    }
}
