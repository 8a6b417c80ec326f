package dev.tensite.commands.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SentencesTest {
    @TempDir
    Path folder;

    @Test
    void byteOrderMarksLineEndsAndBlankLinesMakeNoDifference() throws IOException {
        Path file = Files.writeString(folder.resolve("s.txt"), "\uFEFFone\r\n\r\n  \r\n two é \r\nthree");
        assertThat(Sentences.read(file)).containsExactly("one", "two é", "three");
    }

    @Test
    void refusesAFileWithoutSentencesOrInAnotherEncoding() throws IOException {
        Path blank = Files.writeString(folder.resolve("blank.txt"), "\n \n");
        Path wide = Files.writeString(folder.resolve("wide.txt"), "one", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> Sentences.read(blank)).hasMessageContaining("no sentence");
        assertThatThrownBy(() -> Sentences.read(wide)).hasMessageContaining("UTF-8");
    }
}
