package dev.tensite.commands.demo;

import dev.tensite.ElementType;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes a sentence embedding of a BERT encoder. */
final class Embedding {
    static final String IDS = "input_ids";
    static final String MASK = "attention_mask";
    private static final String OUTPUT = "embedding";

    private Embedding() {}

    /** The encoder, the mean over each sentence's real tokens, and scaling to length 1, as one program. */
    static Formula of(Model encoder) {
        return Formula.of(List.of(Port.named(IDS), Port.named(MASK)), List.of(Port.named(OUTPUT)), inputs -> {
            Expr ids = Objects.requireNonNull(inputs.get(IDS));
            Expr mask = Objects.requireNonNull(inputs.get(MASK));
            Map<String, Expr> encoded =
                    encoder.call(Map.of(IDS, ids, MASK, mask, "token_type_ids", Tensor.zeros(ids.type())));
            Expr tokens = Objects.requireNonNull(encoded.get("last_hidden_state"));
            Expr weights = mask.cast(ElementType.FLOAT32).unsqueeze(-1);
            Expr mean = tokens.mul(weights).sum(1).div(weights.sum(1));
            return Map.of(OUTPUT, mean.div(mean.norm(-1).unsqueeze(-1)));
        });
    }

    /** Pads sentences to one length, and masks the padding. */
    static Map<String, Tensor> inputs(List<long[]> sentences) {
        int length = sentences.stream().mapToInt(tokens -> tokens.length).max().orElseThrow();
        long[][] ids = new long[sentences.size()][];
        long[][] mask = new long[sentences.size()][length];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = Arrays.copyOf(sentences.get(row), length);
            Arrays.fill(mask[row], 0, sentences.get(row).length, 1);
        }
        return Map.of(IDS, Tensor.of(ids), MASK, Tensor.of(mask));
    }
}
