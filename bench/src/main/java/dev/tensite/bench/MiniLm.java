package dev.tensite.bench;

import dev.tensite.Tensor;
import dev.tensite.commands.cases.Tolerance;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The real MiniLM model, which the build unpacks, on seeded random tokens. */
public record MiniLm(Path checkout) {
    /** Lower ids are special or unused. */
    private static final int FIRST_WORD = 1000;

    private static final int VOCABULARY = 30_522;

    public static final Tolerance TOLERANCE = new Tolerance.PerElement(1e-3, 1e-4);

    public Path model() {
        return checkout.resolve("commands/target/minilm/all-minilm-l6-v2.onnx");
    }

    Workload workload() {
        return new Workload("minilm", model(), TOLERANCE, _ -> List.of(inputs(1, 16), inputs(1, 128), inputs(16, 128)));
    }

    /** A batch whose first row is full and whose later rows end in more and more padding. */
    public static Map<String, Tensor> inputs(int batch, int length) {
        SplittableRandom random = new SplittableRandom(31L * batch + length);
        long[][] ids = new long[batch][];
        long[][] mask = new long[batch][length];
        for (int row = 0; row < batch; row++) {
            int tokens = Math.max(1, length - row);
            ids[row] =
                    Arrays.copyOf(random.longs(tokens, FIRST_WORD, VOCABULARY).toArray(), length);
            Arrays.fill(mask[row], 0, tokens, 1);
        }
        return Map.of(
                "input_ids", Tensor.of(ids),
                "attention_mask", Tensor.of(mask),
                "token_type_ids", Tensor.of(new long[batch][length]));
    }
}
