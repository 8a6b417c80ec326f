package dev.tensite.launcher;

import dev.tensite.BadRequestException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder that only its owner can open, for one framework. Felix does not refuse to share one, and must not. */
record Storage(Path folder) {
    private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

    static Storage createIn(Path parent) {
        try {
            Files.createDirectories(parent);
            return new Storage(Files.createTempDirectory(parent, "tensite-"));
        } catch (IOException failure) {
            throw new BadRequestException(
                    "cannot make the runtime's storage in " + parent + " (" + failure
                            + "); name a writable folder with Builder.storage or -Djava.io.tmpdir",
                    failure);
        }
    }

    void remove() {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList().reversed()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException | UncheckedIOException failure) {
            LOG.warn("cannot remove the runtime's storage {}: {}", folder, failure.toString());
        }
    }
}
