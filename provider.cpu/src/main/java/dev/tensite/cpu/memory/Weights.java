package dev.tensite.cpu.memory;

import dev.tensite.cpu.kernel.Block;
import dev.tensite.program.Constant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The copies of the constants of one scope, or of one program, in the forms that kernels want. */
public final class Weights {
    /** Just under 16 MiB, so that a slab with its header fills whole regions of the collector. */
    private static final int SLAB = (1 << 22) - Lifetimes.LINE;

    private static final int LEAST_SLAB = (1 << 20) - Lifetimes.LINE;

    /** Below this total, separate arrays waste less than a slab would. */
    private static final int SMALL_TOTAL = 1 << 19;

    private final ReentrantLock lock = new ReentrantLock();
    private final IdentityHashMap<Constant, Forms> forms = new IdentityHashMap<>();
    private final List<Slab> slabs = new ArrayList<>();
    private long total;
    private long coming;

    private static final class Forms {
        final Map<Object, Object> byKey = new HashMap<>();
        long partElements;
    }

    private static final class Slab {
        final float[] array;
        int used = Lifetimes.FIRST_ALIGNED;

        Slab(int length) {
            array = new float[length];
        }
    }

    /** Returns the form of a constant with the given key, making it if this is the first request. */
    public <T> T get(Constant constant, Object key, Class<T> type, Supplier<T> maker) {
        return Objects.requireNonNull(getPart(constant, key, 0, type, maker));
    }

    /**
     * The same for a form of only some elements. Which ones may depend on the input's shape, so parts are kept only until
     * they add up to the whole; after that this returns null.
     */
    public <T> @Nullable T getPart(Constant constant, Object key, int elements, Class<T> type, Supplier<T> maker) {
        lock.lock();
        try {
            Forms known = forms.computeIfAbsent(constant, _ -> new Forms());
            Object form = known.byKey.get(key);
            if (form == null && known.partElements + elements <= constant.type().size()) {
                form = maker.get();
                known.byKey.put(key, form);
                known.partElements += elements;
            }
            return type.cast(form);
        } finally {
            lock.unlock();
        }
    }

    /** Tells, from a form's maker, about how many elements will want room after this form. */
    public void expect(long elements) {
        coming = elements;
    }

    /**
     * Zeroed room for a form, to be called by its maker. Large models get it from slabs, which the collector aligns and
     * never copies.
     */
    public Region allocate(int size) {
        total += size;
        if (total < SMALL_TOTAL || size < 1024) {
            return Region.of(new float[size + Block.SLACK], 0, size);
        }
        int room = Math.addExact(size, Block.SLACK + Lifetimes.LINE - 1) & -Lifetimes.LINE;
        Slab slab = slabWith(room);
        slab.used += room;
        return Region.of(slab.array, slab.used - room, size);
    }

    private Slab slabWith(int room) {
        for (Slab slab : slabs) {
            if (slab.array.length - slab.used >= room) {
                return slab;
            }
        }
        // The last slab is cut to what is left, with a little to spare for padding.
        int usual = Math.clamp(room + coming + coming / 64 + Lifetimes.FIRST_ALIGNED, LEAST_SLAB, SLAB);
        Slab slab = new Slab(room > SLAB / 2 ? Math.addExact(room, Lifetimes.FIRST_ALIGNED) : usual);
        slabs.add(slab);
        return slab;
    }
}
