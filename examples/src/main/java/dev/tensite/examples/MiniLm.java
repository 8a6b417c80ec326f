package dev.tensite.examples;

import com.google.gson.Gson;
import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Tensor;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import opennlp.tools.tokenize.WordpieceTokenizer;

/** What the recipes need around the MiniLM sentence encoder: token ids before it, and pooling after it. */
public record MiniLm(Map<String, Long> vocabulary) implements Serializable {
    /** Where the build unpacks the model. */
    private static final Path FOLDER = Path.of(System.getProperty("tensite.checkout", "."), "commands/target/minilm");

    public static final Path MODEL = FOLDER.resolve("all-minilm-l6-v2.onnx");

    private record TokenizerFile(WordPieces model) {}

    private record WordPieces(Map<String, Long> vocab) {}

    public static MiniLm read() throws IOException {
        String json = Files.readString(FOLDER.resolve("all-minilm-l6-v2-tokenizer.json"));
        return new MiniLm(new Gson().fromJson(json, TokenizerFile.class).model.vocab);
    }

    /** Good for plain English. For other text, use a tokenizer that reads all of {@code tokenizer.json}. */
    public long[] tokenize(String text) {
        String[] pieces = new WordpieceTokenizer(vocabulary.keySet()).tokenize(text.toLowerCase(Locale.ROOT));
        return Stream.of(pieces)
                .mapToLong(piece -> Objects.requireNonNull(vocabulary.get(piece)))
                .toArray();
    }

    /** From {@code ids} without padding to an {@code embedding} of length 1: the encoder and pooling as one program. */
    public static Formula embedding(Model encoder) {
        Port input = Port.named("ids")
                .withElementType(ElementType.INT64)
                .withDimensions(List.of(Dimension.named("batch"), Dimension.named("tokens")));
        return Formula.of(List.of(input), List.of(Port.named("embedding")), inputs -> {
            Expr ids = Objects.requireNonNull(inputs.get("ids"));
            long[] ones = new long[(int) ids.type().size()];
            Arrays.fill(ones, 1);
            Map<String, Expr> encoded = encoder.call(Map.of(
                    "input_ids", ids,
                    "attention_mask", Tensor.of(ones, ids.type().shape()),
                    "token_type_ids", Tensor.zeros(ids.type())));
            Expr mean = Objects.requireNonNull(encoded.get("last_hidden_state")).mean(1);
            return Map.of("embedding", mean.div(mean.norm(-1).unsqueeze(-1)));
        });
    }
}
