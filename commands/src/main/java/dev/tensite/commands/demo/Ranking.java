package dev.tensite.commands.demo;

import dev.tensite.BadRequestException;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.TensorRuntime;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Leg;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Sentences, best first, with the cosine between each one's embedding and the query's. */
public record Ranking(String query, List<Match> matches, String site, List<Leg> route, double timeMs)
        implements Report {
    private static final int BATCH = 16;

    record Match(double score, String sentence) {}

    /** Ranks with the MiniLM model and vocabulary in a folder. */
    public static Ranking of(
            String query, List<String> sentences, Path minilm, TensorRuntime runtime, LoadOptions options) {
        if (query.isBlank()) {
            throw new BadRequestException("the query is empty; give some words, or none for the example");
        }
        Tokenizer tokenizer = Tokenizer.read(minilm.resolve("all-minilm-l6-v2-tokenizer.json"));
        try (Model encoder = runtime.load(minilm.resolve("all-minilm-l6-v2.onnx"), options);
                Model embedder = runtime.define(Embedding.of(encoder), options)) {
            return rank(query, sentences, tokenizer, embedder);
        }
    }

    private static Ranking rank(String query, List<String> sentences, Tokenizer tokenizer, Model embedder) {
        long start = System.nanoTime();
        Result queried = embedder.run(Embedding.inputs(List.of(tokenizer.encode(query))));
        float[] wanted = queried.get(0).toFloatArray();
        // Sentences of like length share a batch, so that little of it is padding.
        List<List<String>> batches = sentences.stream()
                .sorted(Comparator.comparingInt(String::length))
                .gather(Gatherers.windowFixed(BATCH))
                .toList();
        List<Match> matches = new ArrayList<>();
        for (List<String> batch : batches) {
            Result result = embedder.run(
                    Embedding.inputs(batch.stream().map(tokenizer::encode).toList()));
            float[][] embeddings = result.get(0).toFloatRows();
            for (int row = 0; row < embeddings.length; row++) {
                matches.add(new Match(dot(wanted, embeddings[row]), batch.get(row)));
            }
        }
        matches.sort(Comparator.comparingDouble(Match::score).reversed());
        Route route = queried.route();
        return new Ranking(query, matches, route.site(), Leg.of(route), Figures.millis(System.nanoTime() - start));
    }

    private static double dot(float[] a, float[] b) {
        return IntStream.range(0, a.length)
                .mapToDouble(i -> (double) a[i] * b[i])
                .sum();
    }

    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>(List.of("Query: " + query, ""));
        matches.forEach(match -> lines.add(String.format(Locale.ROOT, "%7.3f  %s", match.score, match.sentence)));
        lines.add("");
        String time = Figures.brief(timeMs) + " ms for the query and " + Figures.count(matches.size(), "sentence")
                + ", from a cold start";
        lines.addAll(Leg.describe(route, new Table()).row("time", time).lines());
        return lines;
    }
}
