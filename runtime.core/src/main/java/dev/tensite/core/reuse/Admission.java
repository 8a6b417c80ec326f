package dev.tensite.core.reuse;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;

/**
 * What one call may record. Equal arguments give an equal admission.
 *
 * @param hits the candidates that are resident, which this call never evicts
 * @param admitted the candidates to record, in the order in which they came
 * @param deferred the candidates that would not fit beside the hits and the admitted ones
 * @param victims the residents that may go, least recently used first
 * @param vacancies how many recordings fit before one must go
 */
public record Admission<K>(List<K> hits, List<K> admitted, List<K> deferred, List<K> victims, int vacancies) {
    /**
     * Sorts the candidates of a call. Duplicates count once, and rejected ones not at all.
     *
     * @param residents when each was last used; of two with the same time, the earlier in the map goes first
     */
    public static <K> Admission<K> of(
            List<K> candidates, SequencedMap<K, Long> residents, Set<K> rejected, int capacity) {
        SequencedSet<K> wanted = new LinkedHashSet<>(candidates);
        List<K> hits = wanted.stream().filter(residents::containsKey).toList();
        List<K> misses = wanted.stream()
                .filter(key -> !residents.containsKey(key) && !rejected.contains(key))
                .toList();
        int fitting = Math.clamp(capacity - hits.size(), 0, misses.size());
        int vacancies = capacity - residents.size();
        // Most calls evict nothing, and should not pay for sorting the residents.
        List<K> victims = fitting <= vacancies
                ? List.of()
                : residents.entrySet().stream()
                        .filter(resident -> !wanted.contains(resident.getKey()))
                        .sorted(Map.Entry.comparingByValue())
                        .limit(fitting - vacancies)
                        .map(Map.Entry::getKey)
                        .toList();
        return new Admission<>(
                hits, misses.subList(0, fitting), misses.subList(fitting, misses.size()), victims, vacancies);
    }

    /** The residents that must go once so many of the admitted candidates have been recorded. */
    public List<K> evictionsAfter(int recorded) {
        return victims.subList(0, Math.max(0, recorded - vacancies));
    }
}
