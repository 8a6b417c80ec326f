package dev.tensite.cpu.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WeightsTest {
    @ParameterizedTest
    @ValueSource(ints = {20, 30, 40, 50})
    void slabsHoldLittleMoreThanWasExpected(int count) {
        int[] sizes = new Random(count).ints(count, 10_000, 600_000).toArray();
        long total = 0;
        for (int size : sizes) {
            total += size;
        }
        Weights weights = new Weights();
        Set<float[]> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
        long left = total;
        for (int size : sizes) {
            left -= size;
            weights.expect(left);
            arrays.add(weights.allocate(size).ownFloats());
        }
        long held = arrays.stream().mapToLong(array -> array.length).sum();
        assertThat(held).isBetween(total, total + total / 25 + (1 << 20));
    }
}
