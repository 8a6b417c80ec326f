package dev.tensite.emulator;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** The live objects of one kind in one context. */
final class Handles<T> {
    private final String kind;
    private final LongSupplier numbers;
    private final Map<Long, T> live = new LinkedHashMap<>();

    /** @param numbers never repeats, so that a stale handle, or one of another kind or context, is always refused */
    Handles(String kind, LongSupplier numbers) {
        this.kind = kind;
        this.numbers = numbers;
    }

    long add(T object) {
        long handle = numbers.getAsLong();
        live.put(handle, object);
        return handle;
    }

    T get(long handle) {
        T object = live.get(handle);
        if (object == null) {
            throw new Refusal(
                    Result.INVALID_HANDLE,
                    "0x" + Long.toHexString(handle) + " is no live " + kind + " of the current context");
        }
        return object;
    }

    T remove(long handle) {
        T object = get(handle);
        live.remove(handle);
        return object;
    }

    Collection<T> all() {
        return live.values();
    }
}
