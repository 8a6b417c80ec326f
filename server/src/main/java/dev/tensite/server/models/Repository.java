package dev.tensite.server.models;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import dev.tensite.UnsupportedException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the folder. It looks instead of waiting for events, which network file systems, bind mounts and symbolic
 * links do not give. One thread at a time may {@link #look}; any may read.
 */
public final class Repository implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Repository.class);

    /** How long changed files must stay as they are before they count as completely written. */
    static final Duration SETTLING = Duration.ofMillis(500);

    /** How long a model outlives its file, so that deleting it and copying another in fails no request. */
    static final Duration GRACE = Duration.ofSeconds(3);

    /** When to try again after a failure that was not the file's fault. */
    static final Duration RETRY = Duration.ofSeconds(10);

    private static final Duration IDLE = Duration.ofSeconds(1);

    /** Hears of changes, on the thread that looks. */
    public interface Observer {
        /** Called before any request can see the catalog. */
        void publishing(Catalog catalog);

        void happened(String event, boolean bad);
    }

    /** All that is known of one version. Times are on the repository's clock. */
    private static final class Slot {
        @Nullable
        ServedModel serving;

        @Nullable
        String problem;

        Stamp tried = new Stamp(Map.of());
        long retryAt = Long.MAX_VALUE;

        @Nullable
        Stamp changed;

        long changedAt;
        long seenAt;
    }

    private final Path folder;
    private final Loader loader;
    private final Observer observer;
    private final LongSupplier nanos;
    private final NavigableMap<ModelId, Slot> slots = new TreeMap<>();
    private Set<String> warnings = Set.of();
    private boolean first = true;
    private volatile Catalog catalog = Catalog.of(List.of());

    public Repository(Path folder, Loader loader, Observer observer, LongSupplier nanos) {
        this.folder = folder;
        this.loader = loader;
        this.observer = observer;
        this.nanos = nanos;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** Holds the version that {@link Catalog#find} gives, so that a replacement cannot close it under a request. */
    public ServedModel.Lease lease(String name, @Nullable String version) {
        while (true) {
            // A model is retired only after a catalog without it is published, so the next round finds its successor.
            Optional<ServedModel.Lease> lease = catalog.find(name, version).lease();
            if (lease.isPresent()) {
                return lease.get();
            }
        }
    }

    /** Looks again and again, until the thread is interrupted. */
    public void follow() {
        try {
            while (true) {
                Thread.sleep(slots.values().stream().anyMatch(slot -> slot.changed != null) ? SETTLING : IDLE);
                try {
                    look();
                } catch (RuntimeException | OutOfMemoryError failure) {
                    LOG.warn("a look at the models' folder failed: {}", failure.toString());
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Loads what has changed and settled, and retires what has gone. The first look waits for nothing to settle. */
    public void look() {
        Listing listing;
        try {
            listing = Listing.of(folder);
        } catch (IOException failure) {
            warn(Set.of("cannot read the models' folder, so the models stay as they are: " + failure));
            return;
        }
        warn(listing.warnings());
        long now = nanos.getAsLong();
        listing.files().forEach((id, file) -> {
            Slot slot = slots.computeIfAbsent(id, _ -> new Slot());
            if (isDue(slot, file) && !Thread.currentThread().isInterrupted()) {
                load(id, slot, file);
            }
        });
        first = false;
        for (Map.Entry<ModelId, Slot> entry : List.copyOf(new TreeMap<>(slots).entrySet())) {
            ModelId id = entry.getKey();
            Slot slot = entry.getValue();
            if (listing.files().containsKey(id) || listing.unreadable().contains(id.name())) {
                slot.seenAt = nanos.getAsLong();
            } else {
                slot.changed = null;
                if (now - slot.seenAt >= GRACE.toNanos() && (slot.serving == null || !awaitsSuccessor(id, listing))) {
                    remove(id, slot);
                }
            }
        }
    }

    private boolean isDue(Slot slot, Path file) {
        Stamp stamp = slot.tried.files().containsKey(file) ? slot.tried.again() : Stamp.of(List.of(file));
        long now = nanos.getAsLong();
        if (stamp.equals(slot.tried)) {
            slot.changed = null;
            return now >= slot.retryAt;
        }
        if (!stamp.equals(slot.changed)) {
            slot.changed = stamp;
            slot.changedAt = now;
        }
        return first || now - slot.changedAt >= SETTLING.toNanos();
    }

    /** Whether another version of the model is still being written, or a later one is broken and none is left to serve. */
    private boolean awaitsSuccessor(ModelId gone, Listing listing) {
        List<Map.Entry<ModelId, Slot>> others = slots.entrySet().stream()
                .filter(other -> other.getKey().name().equals(gone.name())
                        && listing.files().containsKey(other.getKey()))
                .toList();
        boolean noneServes = others.stream().allMatch(other -> other.getValue().serving == null);
        return others.stream()
                .anyMatch(other -> other.getValue().changed != null
                        || (noneServes && other.getKey().compareTo(gone) > 0));
    }

    private void load(ModelId id, Slot slot, Path file) {
        Map<Path, Map<String, Object>> read =
                new HashMap<>(Stamp.of(List.of(file)).files());
        ServedModel loaded = null;
        String problem = null;
        slot.retryAt = Long.MAX_VALUE;
        try {
            loaded = loader.load(id, file, predecessor(id, slot), other -> read.put(other, Stamp.attributes(other)));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            problem = describe(failure);
            if (!(failure instanceof BadRequestException || failure instanceof UnsupportedException)) {
                slot.retryAt = nanos.getAsLong() + RETRY.toNanos();
            }
        }
        slot.tried = new Stamp(read);
        Stamp after = slot.tried.again();
        if (!after.equals(slot.tried)) {
            // It was written to meanwhile, so neither a success nor a failure says anything about the final files.
            slot.changed = after;
            slot.changedAt = nanos.getAsLong();
            Optional.ofNullable(loaded).ifPresent(ServedModel::retire);
            return;
        }
        slot.changed = null;
        if (loaded != null) {
            serve(id, slot, loaded);
        } else if (!Objects.equals(problem, slot.problem)) {
            slot.problem = problem;
            publish();
            String kept = slot.serving == null ? "" : ", so what was loaded before still serves";
            observer.happened(id + " did not load" + kept + ": " + problem, true);
        }
    }

    private @Nullable ServedModel predecessor(ModelId id, Slot slot) {
        if (slot.serving != null || catalog.versions(id.name()).isEmpty()) {
            return slot.serving;
        }
        return catalog.find(id.name(), null);
    }

    /** Clients read this too, and where the folder lies is none of their business. */
    private String describe(Throwable failure) {
        String message = switch (failure) {
            case TensiteException _ -> String.valueOf(failure.getMessage());
            case OutOfMemoryError _ -> "out of memory; allow more, as in JAVA_OPTS=-Xmx8g";
            default -> "unexpected " + failure;
        };
        return message.replace(folder + File.separator, "");
    }

    private void serve(ModelId id, Slot slot, ServedModel loaded) {
        ServedModel before = slot.serving;
        slot.serving = loaded;
        slot.problem = null;
        publish();
        if (before != null) {
            before.retire();
        }
        observer.happened(id + (before == null ? " is loaded" : " is replaced"), false);
    }

    private void remove(ModelId id, Slot slot) {
        slots.remove(id);
        publish();
        if (slot.serving != null) {
            slot.serving.retire();
            observer.happened(id + " is unloaded, since its file is gone", false);
        }
    }

    private void publish() {
        Catalog next = Catalog.of(slots.entrySet().stream()
                .map(slot -> new Catalog.Entry(slot.getKey(), slot.getValue().serving, slot.getValue().problem))
                .filter(entry -> entry.serving() != null || entry.problem() != null)
                .toList());
        observer.publishing(next);
        catalog = next;
    }

    private void warn(Set<String> current) {
        current.stream()
                .filter(warning -> !warnings.contains(warning))
                .forEach(warning -> observer.happened(warning, true));
        warnings = current;
    }

    /** Retires every model. Nobody may be looking. */
    @Override
    public void close() {
        List<Catalog.Entry> entries = catalog.entries();
        slots.clear();
        publish();
        entries.stream().flatMap(entry -> Stream.ofNullable(entry.serving())).forEach(ServedModel::retire);
    }
}
