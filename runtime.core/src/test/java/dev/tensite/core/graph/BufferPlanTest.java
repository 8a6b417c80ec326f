package dev.tensite.core.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

final class BufferPlanTest {
    @Test
    void aChainOfBuffersNeedsRoomForTwo() {
        BufferPlan plan = new BufferPlan(16);
        long previous = plan.reserve(100);
        for (int i = 0; i < 50; i++) {
            long next = plan.reserve(100);
            plan.release(previous);
            previous = next;
        }
        assertThat(plan.size()).isEqualTo(2 * 112);
    }

    @Test
    void liveBuffersNeverOverlap() {
        long seed = 20;
        Random random = new Random(seed);
        BufferPlan plan = new BufferPlan(4);
        TreeMap<Long, Long> live = new TreeMap<>();
        for (int step = 0; step < 2000; step++) {
            if (live.size() > random.nextInt(30)) {
                long offset = List.copyOf(live.keySet()).get(random.nextInt(live.size()));
                live.remove(offset);
                plan.release(offset);
                continue;
            }
            long size = 1L + random.nextInt(100);
            long offset = plan.reserve(size);
            Map.Entry<Long, Long> before = live.lowerEntry(offset + size);
            assertThat(before == null ? 0 : before.getValue())
                    .as("seed %d", seed)
                    .isLessThanOrEqualTo(offset);
            assertThat(offset + size).isLessThanOrEqualTo(plan.size());
            live.put(offset, offset + size);
        }
    }
}
