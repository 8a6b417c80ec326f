package dev.tensite.server.models;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * One look at the folder.
 *
 * @param unreadable the models whose folders could not be listed, which is no sign that they are gone
 */
record Listing(NavigableMap<ModelId, Path> files, Set<String> unreadable, Set<String> warnings) {
    private static final int MAX_VERSIONS = 1000;
    private static final String EXTENSION = ".onnx";
    private static final String MODEL_FILE = "model" + EXTENSION;

    static Listing of(Path folder) throws IOException {
        Listing listing = new Listing(new TreeMap<>(), new HashSet<>(), new TreeSet<>());
        // A folder sorts before the file of its name, and so wins over it.
        for (Path entry : visible(folder)) {
            String name = entry.getFileName().toString();
            if (Files.isDirectory(entry)) {
                listing.addFolder(name, entry);
            } else if (name.endsWith(EXTENSION)) {
                String stem = name.substring(0, name.length() - EXTENSION.length());
                listing.add(new ModelId(stem, ModelId.ONLY_VERSION), entry);
            }
        }
        return listing;
    }

    private void addFolder(String name, Path folder) {
        try {
            int before = files.size();
            List<Path> entries = visible(folder);
            for (Path entry : entries) {
                String version = entry.getFileName().toString();
                if (!version.equals(MODEL_FILE)) {
                    add(new ModelId(name, version), modelIn(entry));
                }
            }
            add(new ModelId(name, ModelId.ONLY_VERSION), modelIn(folder));
            if (files.size() == before) {
                warnOfMisnamed(entries);
            }
        } catch (IOException failure) {
            unreadable.add(name);
            warnings.add("cannot read " + folder + ": " + failure);
        }
    }

    /** Triton keeps a model that has external weights in a folder with the file's name. */
    private static Path modelIn(Path folder) {
        Path file = folder.resolve(MODEL_FILE);
        return Files.isDirectory(file) ? file.resolve(MODEL_FILE) : file;
    }

    /** Names the first file that was probably meant to be a folder's model. */
    private void warnOfMisnamed(List<Path> entries) throws IOException {
        for (Path entry : entries) {
            for (Path file : Files.isDirectory(entry) ? visible(entry) : List.of(entry)) {
                String name = file.getFileName().toString();
                if (name.endsWith(EXTENSION) && !name.equals(MODEL_FILE)) {
                    warnings.add(file + " is left out; in a model's folder, name the file " + MODEL_FILE);
                    return;
                }
            }
        }
    }

    private void add(ModelId id, Path file) {
        if (!Files.isRegularFile(file)) {
            if (Files.isSymbolicLink(file)) {
                warnings.add(file + " is left out, since it links to no file; is the link's target mounted?");
            }
            return;
        }
        if (files.containsKey(id)) {
            warnings.add(file + " is left out, since " + files.get(id) + " is " + id + " too");
        } else if (files.size() == MAX_VERSIONS) {
            warnings.add("the folder has more than the limit of " + MAX_VERSIONS
                    + " models and versions; the rest are left out");
        } else {
            files.put(id, file);
        }
    }

    /** Leaves out hidden entries, under which rsync and Kubernetes keep what they are still writing. */
    private static List<Path> visible(Path folder) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(folder, "[!.]*")) {
            all.forEach(entries::add);
        } catch (DirectoryIteratorException failure) {
            throw new IOException(failure);
        }
        Collections.sort(entries);
        return entries;
    }
}
