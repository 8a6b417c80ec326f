package dev.tensite.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

final class SeriesTest {
    private static TensorType floats(int... shape) {
        return TensorType.of(ElementType.FLOAT32, shape);
    }

    private static List<List<TensorType>> calls(IntFunction<List<TensorType>> types, int... lengths) {
        return Arrays.stream(lengths).mapToObj(types).toList();
    }

    private static List<List<TensorType>> rows(int... lengths) {
        return calls(length -> List.of(floats(1, length)), lengths);
    }

    @Test
    void theRangeIsFilledFromTheLastShapeOutwards() {
        assertThat(Series.around(rows(9, 3, 6, 5))).isEqualTo(rows(6, 4, 7, 3, 8, 9));
    }

    @Test
    void paddedLengthsKeepTheirStep() {
        assertThat(Series.around(rows(32, 192, 64, 128))).isEqualTo(rows(160, 96, 192, 64, 32));
    }

    @Test
    void aGrowingCacheIsContinuedInAllItsExtents() {
        IntFunction<List<TensorType>> decoder = past -> List.of(floats(1, 1), floats(1, past + 1), floats(4, past, 8));
        assertThat(Series.around(calls(decoder, 0, 1, 2))).isEqualTo(calls(decoder, 3, 1, 4, 0));
    }

    @Test
    void nothingIsGuessedIfTwoQuantitiesVary() {
        assertThat(Series.around(List.of(List.of(floats(1, 8)), List.of(floats(2, 9)), List.of(floats(1, 12)))))
                .isEmpty();
    }

    @Test
    void nothingIsGuessedIfRanksOrTypesVary() {
        assertThat(Series.around(List.of(List.of(floats(8)), List.of(floats(1, 9)))))
                .isEmpty();
        assertThat(Series.around(List.of(List.of(floats(8).with(ElementType.INT64)), List.of(floats(12)))))
                .isEmpty();
    }

    @Test
    void nothingIsGuessedAmongTooManyShapesOrFromOne() {
        assertThat(Series.around(rows(16_000, 48_001, 20_000))).isEmpty();
        assertThat(Series.around(rows(5, 5))).isEmpty();
    }
}
