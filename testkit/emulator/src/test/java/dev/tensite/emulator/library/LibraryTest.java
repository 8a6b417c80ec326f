package dev.tensite.emulator.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LibraryTest {
    /** A new version of JCuda may import more. The first table of strings in its library is that of dynamic symbols. */
    @Test
    void definesEverySymbolThatJCudaImports() throws IOException {
        String file = "/lib/libJCudaDriver-" + jcuda.JCudaVersion.get() + "-linux-x86_64.so";
        String text;
        try (InputStream library = getClass().getResourceAsStream(file)) {
            text = new String(library.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
        String dynamicStrings = text.substring(0, text.indexOf("libcuda.so.1"));

        assertThat(Pattern.compile("(?<=\\x00)cu[A-Z]\\w+(?=\\x00)")
                        .matcher(dynamicStrings)
                        .results()
                        .map(MatchResult::group))
                .containsExactlyInAnyOrderElementsOf(Library.symbols());
    }
}
