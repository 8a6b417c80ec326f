package dev.tensite.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SemanticSearchTest {
    @Test
    void findsTheAnswerByMeaning() throws IOException {
        assertThat(SemanticSearch.search("How long does shipping take?")).startsWith("Parcels");
    }
}
