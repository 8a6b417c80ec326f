package dev.tensite.core.call;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.tensite.Tensor;
import dev.tensite.core.graph.Literal;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bounded cache of one model's programs. A stage that is evicted closes its executables once no call runs it. */
final class StageCache {

    /** A node with its values and commands takes about this much, which lets literals be counted as nodes. */
    private static final int BYTES_PER_NODE = 512;

    private static final int NODES_PER_STAGE = 24;

    /** A sixteenth of the heap within these bounds, which hold 370 and 1,500 input shapes of a six-layer encoder. */
    static final int MAX_NODES =
            Math.clamp(Runtime.getRuntime().maxMemory() / 16, 64 << 20, 256 << 20) / BYTES_PER_NODE;

    /**
     * Selects a stage.
     *
     * @param after the function, for its first stage, and otherwise the stage before
     * @param given the types of the tensors that came in, or the tensor that was read
     */
    record Key(Object after, Object given) {}

    private final Cache<Key, Stage> stages;

    StageCache(int maxNodes) {
        stages = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxNodes)
                // One program may fill a quarter at most, so that even a huge one is kept.
                .weigher((Key key, Stage stage) -> (int) Math.min(weight(key, stage), maxNodes / 4))
                .removalListener((@Nullable Key _, @Nullable Stage stage, RemovalCause _) ->
                        Objects.requireNonNull(stage).release())
                .build();
    }

    /** Returns the stage with a hold on it, or null. */
    @Nullable
    Stage acquire(Key key) {
        Stage stage = stages.getIfPresent(key);
        return stage != null && stage.acquire() ? stage : null;
    }

    /** Looking does not count as a use. */
    boolean has(Key key) {
        return stages.asMap().containsKey(key);
    }

    /** Adds a new stage and returns it with a hold on it, or the equal one that another thread added first. */
    Stage add(Key key, Stage fresh) {
        fresh.acquire();
        Stage earlier = stages.asMap().putIfAbsent(key, fresh);
        if (earlier == null) {
            return fresh;
        }
        fresh.release();
        if (!earlier.acquire()) {
            return fresh;
        }
        fresh.release();
        return earlier;
    }

    void clear() {
        stages.invalidateAll();
        stages.cleanUp();
    }

    /** The room that a stage takes, in nodes. */
    static long weight(Key key, Stage stage) {
        long read = key.given() instanceof Tensor tensor ? tensor.type().byteSize() / BYTES_PER_NODE : 0;
        return NODES_PER_STAGE + read + (stage.job == null ? 0 : weight(stage.job.program()));
    }

    private static long weight(Program program) {
        long weight = 0;
        for (Node node : program.nodes()) {
            weight += node.operation() instanceof Loop loop ? 1 + weight(loop.body()) : 1;
        }
        for (Value value : program.values()) {
            if (value.constant().orElse(null) instanceof Literal literal) {
                weight += literal.type().byteSize() / BYTES_PER_NODE;
            }
        }
        return weight;
    }
}
