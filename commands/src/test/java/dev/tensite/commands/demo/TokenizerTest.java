package dev.tensite.commands.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The expected ids are those that Hugging Face's {@code tokenizers} gives for the same vocabulary. */
class TokenizerTest {
    private final Tokenizer tokenizer = Tokenizer.read(Path.of("target/minilm/all-minilm-l6-v2-tokenizer.json"));

    @Test
    void lowersCaseAndStripsAccents() {
        assertThat(tokenizer.encode("Café İstanbul ΟΔΟΣ"))
                .containsExactly(101, 7668, 9960, 1169, 29722, 29730, 29733, 102);
    }

    @Test
    void eachPunctuationMarkIsAWord() {
        assertThat(tokenizer.encode("“Wait…” don't?! $5"))
                .containsExactly(101, 1523, 3524, 1529, 1524, 2123, 1005, 1056, 1029, 999, 1002, 1019, 102);
    }

    @Test
    void eachChineseCharacterIsAWord() {
        assertThat(tokenizer.encode("中文abc")).containsExactly(101, 1746, 1861, 5925, 102);
    }

    @Test
    void aWordWithAnUnknownPieceIsUnknown() {
        assertThat(tokenizer.encode("embeddings ok😀 ok")).containsExactly(101, 7861, 8270, 4667, 2015, 100, 7929, 102);
    }

    @Test
    void invisibleCharactersVanishAndAnySpaceSeparates() {
        assertThat(tokenizer.encode("hel\u200blo\u00a0world")).containsExactly(101, 7592, 2088, 102);
    }

    @Test
    void cutsLongTextAndGivesUpOnLongWords() {
        assertThat(tokenizer.encode("word ".repeat(10_000))).hasSize(128).endsWith(2773, 102);
        assertThat(tokenizer.encode("a".repeat(101))).containsExactly(101, 100, 102);
    }
}
