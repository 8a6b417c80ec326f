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
final class Storage {
    private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

    private final Path folder;

    /**
     * Covers a runtime that is never closed. It does not stop the framework, since the application's own hooks may
     * still be finishing requests; bundles' jars are open by then and stay readable.
     */
    private final Thread removalAtExit = new Thread(this::deleteFiles, "tensite-storage");

    private Storage(Path folder) {
        this.folder = folder;
    }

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

    Path folder() {
        return folder;
    }

    void removeAtExit() {
        unlessExiting(() -> Runtime.getRuntime().addShutdownHook(removalAtExit));
    }

    void remove() {
        unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(removalAtExit));
        deleteFiles();
    }

    private static void unlessExiting(Runnable changeOfHooks) {
        try {
            changeOfHooks.run();
        } catch (IllegalStateException _) {
            LOG.debug("the JVM is exiting, so its hooks stay as they are");
        }
    }

    private synchronized void deleteFiles() {
        if (Files.notExists(folder)) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList().reversed()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException | UncheckedIOException failure) {
            LOG.warn("cannot remove the runtime's storage {}: {}", folder, failure.toString());
        }
    }
}
