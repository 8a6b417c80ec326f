package dev.tensite.formats.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeedsTest {
    /** A seed that is refused would leave the fuzzer outside the reader. */
    @ParameterizedTest
    @ValueSource(strings = {"onnx", "pb", "npy", "npz", "safetensors"})
    void everySeedIsReadAndItsFirstHalfIsRefused(String format, @TempDir Path folder) throws IOException {
        List<Path> seeds = Seeds.write(format, folder);
        assertThat(seeds).isNotEmpty();
        for (Path seed : seeds) {
            byte[] bytes = Files.readAllBytes(seed);
            assertThat(FuzzTarget.failures(seed, bytes)).as("%s", seed).isEmpty();
            assertThat(FuzzTarget.failures(seed, Arrays.copyOf(bytes, bytes.length / 2)))
                    .as("%s", seed)
                    .isNotEmpty();
        }
    }
}
