package dev.tensite.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SparkSearchTest {
    @Test
    void theAnswerRanksNextToTheQuestion() throws IOException {
        assertThat(SparkSearch.rank())
                .hasSize(4)
                .startsWith("How long does shipping take?", "Parcels usually arrive within three working days.");
    }
}
