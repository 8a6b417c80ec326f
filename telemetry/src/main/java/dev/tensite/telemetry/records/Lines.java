package dev.tensite.telemetry.records;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import dev.tensite.TensiteException;
import dev.tensite.telemetry.records.Keys.Event;
import dev.tensite.telemetry.records.Keys.Miss;
import dev.tensite.telemetry.records.Tally.Candidates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The records as lines of JSON, one for each key, in the order in which the keys first occurred. */
public record Lines(List<String> dispatches, List<String> misses, long dropped) {
    /** Rises when a key goes or changes its meaning. Keys may be added without. */
    private static final int SCHEMA = 1;

    private static final Gson GSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .disableHtmlEscaping()
            .create();

    static Lines of(Map<Map<Event, Integer>, Tally> tallies, long dropped) {
        Map<Event, Long> counts = new LinkedHashMap<>();
        Map<Event, Candidates> latest = new HashMap<>();
        tallies.forEach((events, tally) -> {
            long runs = tally.runs.sum();
            Candidates candidates = tally.candidates;
            if (runs > 0) {
                events.forEach((key, times) -> counts.merge(key, runs * times, Long::sum));
            }
            if (candidates != null) {
                events.keySet()
                        .forEach(key -> latest.merge(key, candidates, (a, b) -> a.time() - b.time() > 0 ? a : b));
            }
        });
        List<String> dispatches = new ArrayList<>();
        List<String> misses = new ArrayList<>();
        counts.forEach((key, count) -> {
            if (key instanceof Miss) {
                misses.add(line(key, count, null));
            } else {
                dispatches.add(line(key, count, latest.get(key)));
            }
        });
        return new Lines(dispatches, misses, dropped);
    }

    private static String line(Event key, long count, @Nullable Candidates candidates) {
        JsonObject line = new JsonObject();
        line.addProperty("schema", SCHEMA);
        line.asMap().putAll(GSON.toJsonTree(key).getAsJsonObject().asMap());
        line.addProperty("count", count);
        if (candidates != null) {
            line.add("candidates", GSON.toJsonTree(candidates.sites()));
        }
        return GSON.toJson(line);
    }

    /** Writes both files aside before it replaces either, so that a full disk leaves the last flush whole. */
    public void writeTo(Path folder) {
        try (Draft first = new Draft(Files.createDirectories(folder).resolve("dispatches.jsonl"));
                Draft second = new Draft(folder.resolve("misses.jsonl"))) {
            first.write(dispatches);
            second.write(misses);
            first.publish();
            second.publish();
        } catch (IOException e) {
            throw new TensiteException(
                    "cannot write telemetry to " + folder + " (" + e
                            + "); the records are kept, so name another folder",
                    e);
        }
    }

    private static final class Draft implements AutoCloseable {
        private final Path target;
        private final Path draft;

        Draft(Path target) {
            this.target = target;
            this.draft = target.resolveSibling("." + target.getFileName() + "." + UUID.randomUUID());
        }

        void write(List<String> lines) throws IOException {
            String text = lines.stream().map(line -> line + "\n").collect(Collectors.joining());
            Files.writeString(draft, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        }

        void publish() throws IOException {
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        }

        @Override
        public void close() throws IOException {
            Files.deleteIfExists(draft);
        }
    }
}
