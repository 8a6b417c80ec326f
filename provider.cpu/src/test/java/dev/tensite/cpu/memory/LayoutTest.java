package dev.tensite.cpu.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void aViewThatHasStridesFindsTheSameElements() {
        int composed = 0;
        for (int seed = 0; seed < 20_000; seed++) {
            Random random = new Random(seed);
            Layout source = new Layout(
                    random.ints(3, 1, 6).toArray(), random.ints(3, -30, 30).toArray(), 500);
            Layout view = new Layout(
                    random.ints(2, 1, 4).toArray(), random.ints(2, -8, 12).toArray(), random.nextInt(source.size()));
            int[] read = IntStream.range(0, view.size()).map(view::offsetOf).toArray();
            if (IntStream.of(read).anyMatch(index -> index < 0 || index >= source.size())) {
                continue;
            }
            Layout result = source.view(view);
            if (result != null) {
                composed++;
                assertThat(IntStream.range(0, view.size()).map(result::offsetOf).toArray())
                        .as("seed %d", seed)
                        .isEqualTo(IntStream.of(read).map(source::offsetOf).toArray());
            }
        }
        assertThat(composed).isGreaterThan(1000);
    }

    @Test
    void channelsLastSurvivesSplittingAndJoiningOfPositions() {
        Layout image = Layout.dense(new int[] {2, 8, 4, 6}, new int[] {0, 2, 3, 1});
        assertThat(image.order()).containsExactly(0, 2, 3, 1);
        assertThat(image.reshape(2, 8, 24)).isEqualTo(Layout.dense(new int[] {2, 8, 24}, new int[] {0, 2, 1}));
        assertThat(image.reshape(2, 192)).isNull();
    }
}
