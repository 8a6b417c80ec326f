package dev.tensite.server.models;

import dev.tensite.server.limits.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the folder held at one moment.
 *
 * @param models each model's versions, newest first
 */
public record Catalog(NavigableMap<String, List<Entry>> models) {
    /**
     * One version.
     *
     * @param problem why its file did not load; what was loaded before then still serves
     */
    public record Entry(
            ModelId id,
            @Nullable ServedModel serving,
            @Nullable String problem) {}

    /** The versions in the order of their ids. */
    static Catalog of(Collection<Entry> entries) {
        NavigableMap<String, List<Entry>> models = new TreeMap<>();
        entries.forEach(entry -> models.computeIfAbsent(entry.id().name(), _ -> new ArrayList<>())
                .addFirst(entry));
        return new Catalog(Collections.unmodifiableNavigableMap(models));
    }

    public List<Entry> entries() {
        return models.values().stream().flatMap(List::stream).toList();
    }

    /** The names of the models that have a version which serves. */
    public List<String> serving() {
        return models.keySet().stream()
                .filter(name -> !versions(name).isEmpty())
                .toList();
    }

    /** The versions that serve, oldest first. */
    public List<String> versions(String name) {
        return models.getOrDefault(name, List.of()).reversed().stream()
                .filter(entry -> entry.serving() != null)
                .map(entry -> entry.id().version())
                .toList();
    }

    /**
     * Finds a version or, without one, the newest that serves.
     *
     * @throws Refusal if there is none, or it did not load
     */
    public ServedModel find(String name, @Nullable String version) {
        List<Entry> entries = models.get(name);
        if (entries == null) {
            throw new Refusal(
                    Refusal.NOT_FOUND, "there is no model " + Refusal.quote(name) + "; GET /v2/models lists them");
        }
        Entry broken = null;
        for (Entry entry : entries) {
            if (version == null || entry.id().version().equals(version)) {
                ServedModel serving = entry.serving();
                if (serving != null) {
                    return serving;
                }
                broken = broken == null ? entry : broken;
            }
        }
        if (broken != null) {
            throw new Refusal(Refusal.UNAVAILABLE, broken.id() + " did not load: " + broken.problem());
        }
        throw new Refusal(
                Refusal.NOT_FOUND,
                "model " + Refusal.quote(name) + " has no version " + Refusal.quote(String.valueOf(version))
                        + "; it has " + versions(name));
    }
}
