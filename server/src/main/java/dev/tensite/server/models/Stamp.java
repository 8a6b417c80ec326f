package dev.tensite.server.models;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/** What shows, without reading them, that a model's files have changed. A missing file has no attributes. */
record Stamp(Map<Path, Map<String, Object>> files) {
    static Stamp of(Collection<Path> files) {
        return new Stamp(files.stream().distinct().collect(Collectors.toMap(file -> file, Stamp::attributes)));
    }

    static Map<String, Object> attributes(Path file) {
        // The time of the last change of status also tells of a chmod, and of a copy that kept the old file's time.
        boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        try {
            return Files.readAttributes(file, (unix ? "unix:ctime," : "") + "size,lastModifiedTime,fileKey");
        } catch (IOException _) {
            return Map.of();
        }
    }

    /** The same files, as they are now. */
    Stamp again() {
        return of(files.keySet());
    }
}
