package dev.tensite.commands.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final String HOSTILE = "a\u001b[2J\nPASS \u009b\u202e $1 é";

    private record Named(String fullName) implements Report {
        @Override
        public List<String> lines() {
            return List.of(fullName);
        }
    }

    @Test
    void textSpellsOutControlCharacters() {
        assertThat(new Named(HOSTILE).toText().lines()).containsExactly("a\\u001b[2J\\u000aPASS \\u009b\\u202e $1 é");
    }

    @Test
    void jsonKeepsNamesExactWithoutControlCharacters() {
        String json = new Named(HOSTILE).toJson();
        assertThat(json).doesNotContain("\u001b", "\u009b", "\u202e");
        assertThat(JsonParser.parseString(json)
                        .getAsJsonObject()
                        .get("full_name")
                        .getAsString())
                .isEqualTo(HOSTILE);
    }
}
