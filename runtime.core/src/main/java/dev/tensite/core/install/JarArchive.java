package dev.tensite.core.install;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.osgi.framework.Bundle;

/**
 * The jars that served before, by symbolic name, in the framework's storage. They are rebuilt from the bundles' entries,
 * because the files that those came from may have been overwritten, or may never have existed.
 */
final class JarArchive {
    static final int MAX_PREVIOUS = 4;
    static final int MAX_BUNDLES = 64;

    private static final String ORIGINAL = "original.jar";
    private static final String RESTORED = "restored.jar";
    private static final Pattern NUMBERED = Pattern.compile("[0-9]{18}\\.jar");

    private final Path root;

    JarArchive(Path root) {
        this.root = root;
    }

    /** Writes a bundle out as a jar. */
    static void write(Bundle bundle, Path jar) throws IOException {
        // Readers of jar streams look for the manifest at the start.
        Set<String> names = new LinkedHashSet<>(List.of(JarFile.MANIFEST_NAME));
        collect(bundle, "/", names);
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            zip.setLevel(Deflater.BEST_SPEED);
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                if (!name.endsWith("/")) {
                    try (InputStream content = bundle.getEntry(name).openStream()) {
                        content.transferTo(zip);
                    }
                }
            }
        }
    }

    private static void collect(Bundle bundle, String folder, Set<String> names) {
        Enumeration<String> children = bundle.getEntryPaths(folder);
        for (String name : children == null ? List.<String>of() : Collections.list(children)) {
            if (names.add(name) && name.endsWith("/")) {
                collect(bundle, name, names);
            }
        }
    }

    /** Moves a jar in as the newest previous one. The oldest goes when there are too many. */
    void push(String bundle, Path jar) throws IOException {
        Path folder = Files.createDirectories(folderOf(bundle));
        List<Path> kept = previous(bundle);
        long number = kept.isEmpty() ? 0 : numberOf(kept.getLast()) + 1;
        Files.move(jar, folder.resolve(String.format(Locale.ROOT, "%018d.jar", number)));
        for (Path oldest : kept.subList(0, Math.max(0, kept.size() + 1 - MAX_PREVIOUS))) {
            Files.delete(oldest);
        }
        forgetLongestUnused();
    }

    /** The previous jars, oldest first. */
    List<Path> previous(String bundle) throws IOException {
        return list(folderOf(bundle)).stream()
                .filter(file ->
                        NUMBERED.matcher(String.valueOf(file.getFileName())).matches())
                .toList();
    }

    /** Keeps a copy of a built-in bundle's jar, which no number of later swaps pushes out. */
    void keepOriginal(String bundle, Path jar) throws IOException {
        Path folder = Files.createDirectories(folderOf(bundle));
        Files.copy(jar, folder.resolve(ORIGINAL), StandardCopyOption.REPLACE_EXISTING);
    }

    /** Where the jar that a bundle was last rolled back to stays, so that a plain update can read it again. */
    Path restored(String bundle) {
        return folderOf(bundle).resolve(RESTORED);
    }

    Optional<Path> original(String bundle) {
        return Optional.of(folderOf(bundle).resolve(ORIGINAL)).filter(Files::exists);
    }

    void forgetOriginal(String bundle) throws IOException {
        Files.deleteIfExists(folderOf(bundle).resolve(ORIGINAL));
    }

    private void forgetLongestUnused() throws IOException {
        List<Path> folders = list(root).stream()
                .sorted(Comparator.comparing((Path folder) -> Files.exists(folder.resolve(ORIGINAL)))
                        .thenComparingLong(folder -> folder.toFile().lastModified()))
                .toList();
        for (Path folder : folders.subList(0, Math.max(0, folders.size() - MAX_BUNDLES))) {
            for (Path file : list(folder)) {
                Files.delete(file);
            }
            Files.delete(folder);
        }
    }

    /** A hash, since a symbolic name need not be a safe file name. */
    private Path folderOf(String bundle) {
        return root.resolve(
                UUID.nameUUIDFromBytes(bundle.getBytes(StandardCharsets.UTF_8)).toString());
    }

    private static long numberOf(Path jar) {
        return Long.parseLong(String.valueOf(jar.getFileName()).replace(".jar", ""));
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (NoSuchFileException _) {
            return List.of();
        }
    }
}
