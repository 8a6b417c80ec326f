package dev.tensite.examples;

import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the sentence that answers a question, though they share hardly a word. */
public final class SemanticSearch {
    private static final List<String> SENTENCES = List.of(
            "The bakery opens at seven in the morning.",
            "Reset your password from the sign-in page.",
            "Parcels usually arrive within three working days.",
            "A refund goes back to the card that you paid with.");

    private SemanticSearch() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(search(arguments.length > 0 ? arguments[0] : "How long does shipping take?"));
    }

    static String search(String question) throws IOException {
        MiniLm minilm = MiniLm.read();
        try (Tensite runtime = Tensite.start();
                Model encoder = runtime.load(MiniLm.MODEL);
                Model embedder = runtime.define(MiniLm.embedding(encoder))) {
            Function<String, float[]> embed = text -> embedder.run(Tensor.of(new long[][] {minilm.tokenize(text)}))
                    .get(0)
                    .toFloatArray();

            // Embeddings have length 1, so one product with the index gives all the cosines.
            Tensor index = Tensor.of(SENTENCES.stream().map(embed).toArray(float[][]::new));
            Model scorer = runtime.define(Formula.of(query -> query.mul(index).sum(-1)));
            float[] scores = scorer.run(Tensor.of(embed.apply(question))).get(0).toFloatArray();

            return IntStream.range(0, scores.length)
                    .boxed()
                    .max(Comparator.comparingDouble(i -> scores[i]))
                    .map(SENTENCES::get)
                    .orElseThrow();
        }
    }
}
