package dev.tensite.cuda.run;

import dev.tensite.BadRequestException;
import dev.tensite.core.reuse.Recorder;
import dev.tensite.core.reuse.Recordings;
import dev.tensite.core.reuse.Segment;
import dev.tensite.core.sites.Holds;
import dev.tensite.cuda.driver.Context;
import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.cuda.driver.ExecutableGraph;
import dev.tensite.cuda.driver.WorkStream;
import dev.tensite.cuda.memory.Arenas;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The CUDA graphs of a site, kept as core's reuse policy says. A graph holds the addresses of one binding and one
 * arena, so it goes before either does. Only the call that has the arena can launch it. Thread-safe.
 */
final class Graphs implements Arenas.Dependants {
    private static final Logger LOG = LoggerFactory.getLogger(Graphs.class);

    private record Key(Routine routine, Segment segment, DeviceBlock arena) {}

    /** A graph that is destroyed when both the cache and the call that replays it have let go. */
    record Held(Segment segment, ExecutableGraph graph, Holds holds) {}

    private final Context context;
    private final Supplier<Limits> limits;
    private Recordings<Key, Held> recordings = new Recordings<>();

    Graphs(Context context, Supplier<Limits> limits) {
        this.context = context;
        this.limits = limits;
    }

    /** The settings that hold at a generation's first use stay with it. */
    private Recordings<Key, Held> configured() {
        Limits now = limits.get();
        if (recordings.state() == Recordings.State.UNCONFIGURED && now.graphUse() != Limits.GraphUse.OFF) {
            boolean prepared = now.graphUse() == Limits.GraphUse.PREPARE;
            recordings.configure(prepared ? Recordings.Mode.PREPARED : Recordings.Mode.ON_DEMAND, now.graphCapacity());
        }
        return recordings;
    }

    synchronized boolean isPreparing() {
        return configured().state() == Recordings.State.PREPARING;
    }

    /** Captures those of a routine's segments that the policy admits. The stream must hold no capture. */
    void record(Routine routine, Binding binding, DeviceBlock arena, WorkStream stream) {
        List<Key> keys = keysOf(routine, arena);
        Capturing recorder = new Capturing(binding, stream);
        synchronized (this) {
            if (!configured().isOpen()) {
                return;
            }
            if (recordings.admit(keys).admitted().isEmpty()) {
                recordings.record(keys, recorder);
                return;
            }
        }
        // This may have to wait for the compiler, and calls that only replay must not wait behind it.
        boolean _ = context.exclusively(() -> recordIfOpen(keys, recorder));
    }

    private synchronized boolean recordIfOpen(List<Key> keys, Capturing recorder) {
        boolean open = configured().isOpen();
        if (open) {
            recordings.record(keys, recorder);
        }
        return open;
    }

    /** The routine's graphs for an arena, in order. The caller releases the hold on each when its work is done. */
    synchronized List<Held> hold(Routine routine, DeviceBlock arena) {
        List<Held> graphs = keysOf(routine, arena).stream()
                .flatMap(key -> recordings.replay(key).stream())
                .toList();
        graphs.forEach(held -> held.holds().acquire());
        return graphs;
    }

    synchronized boolean has(Routine routine, DeviceBlock arena) {
        return keysOf(routine, arena).stream().anyMatch(recordings::isResident);
    }

    private static List<Key> keysOf(Routine routine, DeviceBlock arena) {
        return routine.segments().stream()
                .map(segment -> new Key(routine, segment, arena))
                .toList();
    }

    @Override
    public synchronized boolean existFor(DeviceBlock arena) {
        return recordings.holdsAny(key -> key.arena().equals(arena));
    }

    @Override
    public void dropFor(DeviceBlock arena) {
        drop(key -> key.arena().equals(arena));
    }

    void dropFor(Routine routine) {
        drop(key -> key.routine().equals(routine));
    }

    private synchronized void drop(Predicate<Key> gone) {
        recordings.forget(gone).forEach(held -> held.holds().release());
    }

    /** Drops every graph, the counts and the seal. */
    synchronized void startAfresh() {
        drop(_ -> true);
        recordings = new Recordings<>();
    }

    synchronized Recordings.Tally tally() {
        return recordings.tally();
    }

    synchronized void seal() {
        Recordings.State state = configured().state();
        try {
            recordings.seal();
        } catch (BadRequestException e) {
            String remedy = state == Recordings.State.SEALED
                    ? "recompile it to start afresh"
                    : "set cuda_graphs=prepare before its first call, or set it and recompile the site";
            throw new BadRequestException("site \"" + context.site() + "\": " + e.getMessage() + "; " + remedy, e);
        }
    }

    /** A failure rejects the segment and leaves the call to run eagerly, unless the device is lost. */
    private record Capturing(Binding binding, WorkStream stream) implements Recorder<Key, Held> {
        @Override
        public Optional<Held> capture(Key key) {
            Segment segment = key.segment();
            try {
                ExecutableGraph graph = stream.capture(() -> {
                    for (int position = segment.start(); position < segment.end(); position++) {
                        binding.launch(position, key.arena(), stream);
                    }
                });
                return Optional.of(new Held(segment, graph, new Holds(graph::close)));
            } catch (SiteException e) {
                tolerate(e);
                return Optional.empty();
            }
        }

        @Override
        public boolean upload(Held held) {
            try {
                stream.upload(held.graph());
                return true;
            } catch (SiteException e) {
                tolerate(e);
                return false;
            }
        }

        private static void tolerate(SiteException failure) {
            if (failure instanceof DeviceLostException) {
                throw failure;
            }
            LOG.debug("A capture failed, so its launches stay eager", failure);
        }

        @Override
        public void discard(Held held) {
            held.holds().release();
        }
    }
}
