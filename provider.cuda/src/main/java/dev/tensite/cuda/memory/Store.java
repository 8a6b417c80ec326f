package dev.tensite.cuda.memory;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Things on the device that are made once for each key and shared. A thing is freed only while nobody uses it.
 * Thread-safe; one thing is made at a time.
 */
public final class Store<K, V> {
    /** One user's claim on a thing. */
    public final class Claim implements AutoCloseable {
        private final Entry entry;

        private Claim(Entry entry) {
            this.entry = entry;
            entry.users++;
        }

        public V value() {
            return entry.value;
        }

        @Override
        public void close() {
            release(entry);
        }
    }

    private final class Entry {
        final K key;
        final V value;
        int users;
        boolean forgotten;

        Entry(K key, V value) {
            this.key = key;
            this.value = value;
        }
    }

    private final int capacity;
    private final Predicate<K> keptUnused;
    private final Consumer<V> free;

    /** Least recently claimed first. */
    private final SequencedMap<K, Entry> entries = new LinkedHashMap<>();

    /**
     * @param capacity how many things may be here before unused ones go
     * @param keptUnused whether a thing stays when its last user leaves
     */
    public Store(int capacity, Predicate<K> keptUnused, Consumer<V> free) {
        this.capacity = capacity;
        this.keptUnused = keptUnused;
        this.free = free;
    }

    /** Claims the thing for a key, making it first if it is not here. */
    public synchronized Claim claim(K key, Function<K, V> maker) {
        Entry entry = entries.get(key);
        if (entry == null) {
            entry = new Entry(key, maker.apply(key));
        }
        entries.putLast(key, entry);
        Claim claim = new Claim(entry);
        shrink();
        return claim;
    }

    private synchronized void release(Entry entry) {
        if (--entry.users > 0) {
            return;
        }
        if (entry.forgotten) {
            free.accept(entry.value);
        } else if (!keptUnused.test(entry.key)) {
            drop(entry);
        } else {
            shrink();
        }
    }

    private void shrink() {
        if (isOverfull()) {
            entries.values().stream()
                    .filter(entry -> entry.users == 0)
                    .limit(entries.size() - capacity)
                    .toList()
                    .forEach(this::drop);
        }
    }

    /** Whether more things are in use than the capacity allows. */
    public synchronized boolean isOverfull() {
        return entries.size() > capacity;
    }

    /** Frees what nobody uses, and returns it. */
    public synchronized List<V> freeUnused() {
        List<Entry> unused =
                entries.values().stream().filter(entry -> entry.users == 0).toList();
        unused.forEach(this::drop);
        return unused.stream().map(entry -> entry.value).toList();
    }

    /** Makes later claims of some keys start afresh. What was there is freed when its last user leaves. */
    public synchronized void forget(Predicate<K> gone) {
        entries.values().stream().filter(entry -> gone.test(entry.key)).toList().forEach(this::drop);
    }

    private void drop(Entry entry) {
        entries.remove(entry.key);
        entry.forgotten = true;
        if (entry.users == 0) {
            free.accept(entry.value);
        }
    }
}
