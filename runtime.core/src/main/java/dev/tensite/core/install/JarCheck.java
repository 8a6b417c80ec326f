package dev.tensite.core.install;

import dev.tensite.admin.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Constants;

/** Finds out whether a file is a whole bundle, before the framework sees it. */
final class JarCheck {
    static final long MAX_JAR_BYTES = 1L << 30;
    private static final long MAX_UNPACKED_BYTES = 4L << 30;
    private static final int BUFFER_BYTES = 1 << 16;

    private JarCheck() {}

    /** Copies a jar and checks the copy, so that a writer cannot change what was checked. */
    static void copy(Path jar, Path copy) throws IOException {
        if (!Files.isRegularFile(jar)) {
            throw new RefusedException(Files.exists(jar) ? "it is not a file" : "there is no such file");
        }
        if (Files.size(jar) > MAX_JAR_BYTES) {
            throw new RefusedException("it is larger than the limit of " + (MAX_JAR_BYTES >> 30) + " GiB");
        }
        Files.copy(jar, copy, StandardCopyOption.REPLACE_EXISTING);
        try (JarFile file = new JarFile(copy.toFile())) {
            readAll(file);
            requireBundle(file.getManifest());
        } catch (ZipException | EOFException | SecurityException damage) {
            throw new RefusedException("it is truncated, damaged or no jar (" + damage.getMessage() + ")");
        }
    }

    /** The JDK checks no checksums when it reads a jar, so a damaged class would fail only when it is first needed. */
    private static void readAll(JarFile file) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        long unpacked = 0;
        for (JarEntry entry : Collections.list(file.entries())) {
            try (CheckedInputStream content = new CheckedInputStream(file.getInputStream(entry), new CRC32())) {
                for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                    unpacked += count;
                    if (unpacked > MAX_UNPACKED_BYTES) {
                        throw new RefusedException(
                                "it unpacks to more than the limit of " + (MAX_UNPACKED_BYTES >> 30) + " GiB");
                    }
                }
                if (content.getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException(entry.getName() + " has a wrong checksum");
                }
            }
        }
    }

    private static void requireBundle(@Nullable Manifest manifest) {
        Attributes headers = manifest == null ? new Attributes() : manifest.getMainAttributes();
        if (headers.getValue(Constants.BUNDLE_SYMBOLICNAME) == null) {
            throw new RefusedException("it is no OSGi bundle: its manifest has no Bundle-SymbolicName");
        }
        if (headers.getValue(Constants.FRAGMENT_HOST) != null) {
            throw new RefusedException("it is a fragment, which cannot run by itself; install it in the framework");
        }
    }
}
