package dev.tensite.bench.targets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MatMul        | 2,3,5 5,7           | 2,3,7    | 420
            Gemm          | 5,3 5,7 7           | 3,7      | 210
            Conv          | 1,8,4,4 6,4,3,3 6   | 1,6,2,2  | 1728
            ConvTranspose | 1,8,2,2 8,3,2,2     | 1,3,4,4  | 768
            LSTM          | 3,2,5 1,16,5 1,16,4 | 3,1,2,4  | 1728
            Add           | 4,4 4,4             | 4,4      | 0
            """)
    void aMultiplyAddIsTwoOperations(String operator, String inputs, String output, long expected) {
        String node = """
                {"args": {"op_name": "%s", "input_type_shape": %s, "output_type_shape": %s}}
                """.formatted(operator, shapes(inputs), shapes(output));

        assertThat(Operations.in("[{\"name\": \"model_run\", \"args\": {}}, " + node + "]"))
                .isEqualTo(expected);
    }

    @Test
    void aShareIsTheRateOverThePeak() {
        assertThat(SpeedRows.share(3_000_000_000L, 50_000_000, 80)).isEqualTo("75%");
    }

    private static String shapes(String shapes) {
        return Stream.of(shapes.split(" "))
                .map(extents -> "{\"float\": [" + extents + "]}")
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
