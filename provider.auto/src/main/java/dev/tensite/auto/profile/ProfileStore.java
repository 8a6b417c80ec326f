package dev.tensite.auto.profile;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import dev.tensite.TensiteException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A folder of profiles, which several processes may share. Each is written under a new name, so no file is ever
 * replaced, and one that this release cannot read is never touched.
 */
public final class ProfileStore {
    /** What stays in the folder when a profile is added. */
    public record Retention(int perSite, int files, long bytes, Duration age) {
        public static final Retention DEFAULT = new Retention(3, 64, 16L << 20, Duration.ofDays(90));
    }

    public record Stored(Path file, long bytes, Profile profile) {}

    private static final String SUFFIX = ".profile.json";
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final int MAX_FILES_READ = 1024;

    private final Gson gson = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .setStrictness(Strictness.STRICT)
            .setPrettyPrinting()
            .create();
    private final Path folder;
    private final Retention retention;

    public ProfileStore(Path folder, Retention retention) {
        this.folder = folder;
        this.retention = retention;
    }

    /** The profiles that can be read, newest first. Each other file is reported. */
    public List<Stored> read(Consumer<String> problems) {
        List<Stored> found = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
            Iterator<Path> listing = files.iterator();
            for (int count = 0; count < MAX_FILES_READ && listing.hasNext(); count++) {
                read(listing.next(), problems).ifPresent(found::add);
            }
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException | DirectoryIteratorException e) {
            problems.accept("the profiles in " + folder + " cannot be listed: " + e);
        }
        found.sort(
                Comparator.comparing((Stored stored) -> stored.profile().time()).reversed());
        return found;
    }

    private Optional<Stored> read(Path file, Consumer<String> problems) {
        String problem;
        try {
            long bytes = Files.size(file);
            if (!Files.isRegularFile(file) || bytes > MAX_FILE_BYTES) {
                throw new IOException("it is no plain file of at most 1 MiB");
            }
            JsonObject json = gson.fromJson(Files.readString(file), JsonObject.class);
            if (json == null || !json.has("format")) {
                throw new IOException("it has no format version");
            }
            int format = json.get("format").getAsInt();
            if (format == Profile.FORMAT) {
                return Optional.of(new Stored(file, bytes, gson.fromJson(json, Profile.class)));
            }
            problem = "it has format " + format + ", and this release reads " + Profile.FORMAT;
        } catch (NoSuchFileException e) {
            // Another process has just pruned it.
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            problem = "it is damaged: "
                    + String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        }
        problems.accept("the profile " + file + " is ignored and left in place, because " + problem);
        return Optional.empty();
    }

    /** Adds a profile whole or not at all, and then prunes; returns its file. */
    public Path write(Profile profile) {
        String name = profile.site().replace(':', '_') + "-"
                + UUID.randomUUID().toString().substring(0, 13);
        Path file = folder.resolve(name + SUFFIX);
        Path partial = folder.resolve(name + ".partial");
        try {
            Files.createDirectories(folder);
            try {
                byte[] json = (gson.toJson(profile) + "\n").getBytes(StandardCharsets.UTF_8);
                Files.write(partial, json, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
            prune(file, profile.time());
            return file;
        } catch (IOException e) {
            throw new TensiteException(
                    "cannot store a profile in " + folder + " (" + e + "); set profile_dir to a writable folder", e);
        }
    }

    private void prune(Path added, Instant now) throws IOException {
        Map<String, Integer> keptOfSite = new HashMap<>();
        int files = 0;
        long bytes = 0;
        for (Stored stored : read(_ -> {})) {
            String site = stored.profile().site();
            boolean fits = keptOfSite.getOrDefault(site, 0) < retention.perSite()
                    && files < retention.files()
                    && bytes + stored.bytes() <= retention.bytes()
                    && Duration.between(stored.profile().time(), now).abs().compareTo(retention.age()) <= 0;
            if (fits || stored.file().equals(added)) {
                keptOfSite.merge(site, 1, Integer::sum);
                files++;
                bytes += stored.bytes();
            } else {
                Files.deleteIfExists(stored.file());
            }
        }
    }
}
