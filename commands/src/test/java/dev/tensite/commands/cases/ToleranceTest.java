package dev.tensite.commands.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToleranceTest {
    private static final Tolerance BY_NORM = new Tolerance.ByNorm(0.2, 0.7);

    private static Tensor floats(float... values) {
        return Tensor.of(values, values.length);
    }

    @Test
    void elementsMayDifferByTheSumOfBothTolerances() {
        Tolerance tolerance = new Tolerance.PerElement(0.01, 0.5);
        assertThat(tolerance.difference(floats(0.4f, 101.4f), floats(0, 100))).isEmpty();
        assertThat(tolerance.difference(floats(0.4f, 101.6f), floats(0, 100)))
                .contains("differs in 1 of 2 elements, first at [1]: 101.6 but 100 is expected");
    }

    @Test
    void nanAndInfinitiesEqualOnlyThemselves() {
        float[] specials = {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.MAX_VALUE};
        for (Tolerance tolerance : List.of(Tolerance.PerElement.DEFAULT, BY_NORM)) {
            for (int i = 0; i < specials.length; i++) {
                for (int j = 0; j < specials.length; j++) {
                    assertThat(tolerance
                                    .difference(floats(1, specials[i]), floats(1, specials[j]))
                                    .isEmpty())
                            .isEqualTo(i == j);
                }
            }
        }
    }

    @Test
    void integersAreExactBeyondTheReachOfDoubles() {
        assertThat(BY_NORM.difference(Tensor.scalar(Long.MAX_VALUE), Tensor.scalar(Long.MAX_VALUE - 1)))
                .isPresent();
    }

    @Test
    void shapesAndTypesMustMatch() {
        assertThat(Tolerance.PerElement.DEFAULT.difference(floats(1), Tensor.scalar(1f)))
                .contains("is float32[1] but float32[] is expected");
        assertThat(Tolerance.PerElement.DEFAULT.difference(Tensor.scalar(1d), Tensor.scalar(1f)))
                .isPresent();
    }

    @Test
    void normsPassAJumpButNotADoubledOutputOrAZeroedRow() {
        Tensor expected = Tensor.of(new float[][] {{100, 100}, {3, 4}});
        assertThat(BY_NORM.difference(Tensor.of(new float[][] {{100, 100}, {3, 5}}), expected))
                .isEmpty();
        assertThat(BY_NORM.difference(Tensor.of(new float[][] {{200, 200}, {6, 8}}), expected)
                        .orElseThrow())
                .contains("as a whole");
        assertThat(BY_NORM.difference(Tensor.of(new float[][] {{100, 100}, {0, 0}}), expected)
                        .orElseThrow())
                .contains("worst row");
    }

    @Test
    void readsBothKindsAndRefusesWhatIsNeither(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("data.json");
        assertThat(Tolerance.read(file)).isEqualTo(Tolerance.PerElement.DEFAULT);
        assertThat(Tolerance.read(Files.writeString(file, "{\"atol\": 0.5, \"url\": \"x\"}")))
                .isEqualTo(new Tolerance.PerElement(1e-3, 0.5));
        assertThat(Tolerance.read(Files.writeString(file, "{\"max_error\": 0.2, \"max_row_error\": 0.7}")))
                .isEqualTo(BY_NORM);
        for (String broken : List.of("", "[1]", "null", "{\"rtol\": \"loose\"}", "{\"rtol\": 1")) {
            Files.writeString(file, broken);
            assertThatThrownBy(() -> Tolerance.read(file)).isInstanceOf(BadRequestException.class);
        }
    }
}
