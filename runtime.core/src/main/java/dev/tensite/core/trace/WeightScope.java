package dev.tensite.core.trace;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.core.graph.Literal;
import dev.tensite.program.Constant;
import dev.tensite.program.Scope;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Owns a model's weights, and remembers what was derived from them so that every trace gets the same constants.
 * Thread-safe.
 *
 * <p>What it remembers is bounded. Once full it stays full, so that a replayed trace folds exactly as the first did;
 * work that finds no room runs in every call instead.
 */
public final class WeightScope implements Scope {
    private static final int MAX_REMEMBERED = 1 << 18;
    private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final String name;
    private final Map<Object, Weight> remembered = new ConcurrentHashMap<>();
    private final MappedFiles files = new MappedFiles();
    private long heldBytes;

    public WeightScope(String name) {
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    /** Whether a constant is recognised in every trace: a weight by its identity, a tiny literal by its value. */
    public static boolean isStable(Constant constant) {
        return constant instanceof Weight || constant.type().size() <= Folding.TINY;
    }

    /** Makes a new weight. Call it once per tensor, when the model is loaded. */
    public Constant weight(Tensor tensor) {
        return hold(tensor);
    }

    Weight hold(Tensor tensor) {
        if (!TensorMemory.view(tensor).isMapped()) {
            return Weight.holding(this, tensor);
        }
        Supplier<Tensor> elements = () -> {
            files.lend(tensor.type().byteSize());
            return tensor;
        };
        return new Weight(this, tensor.type(), elements, 0);
    }

    /** Names the read-only mappings that the weights lie in, whose pages then leave memory after they were read. */
    public void liesIn(List<MemorySegment> mappings) {
        files.set(mappings);
    }

    /** Says that a program has been prepared, so that the weights that it read need not stay in memory. */
    public void settle() {
        files.settle();
    }

    /** The weight for a tensor that turns up during tracing; equal tensors give the same one while there is room. */
    public Constant capture(Tensor tensor) {
        Weight weight = tensor.size() <= Folding.TINY
                ? null
                : remember(tensor, tensor.type().byteSize(), () -> Weight.holding(this, tensor));
        return weight == null ? new Literal(tensor) : weight;
    }

    /** Returns the weight under a key, making it if there is room for one that holds so many bytes. */
    @Nullable
    Weight remember(Object key, long bytes, Supplier<Weight> make) {
        Weight known = remembered.get(key);
        return known != null ? known : admit(key, bytes, make);
    }

    private synchronized @Nullable Weight admit(Object key, long bytes, Supplier<Weight> make) {
        Weight weight = remembered.get(key);
        if (weight == null && remembered.size() < MAX_REMEMBERED && heldBytes + bytes <= MAX_HELD_BYTES) {
            weight = make.get();
            remembered.put(key, weight);
            heldBytes += bytes;
        }
        return weight;
    }
}
