package dev.tensite.itest;

import dev.tensite.bench.MiniLm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What the build has made. */
public final class Checkout {
    public static final Path ROOT = Path.of(System.getProperty("tensite.checkout"));
    static final MiniLm MINILM = new MiniLm(ROOT);

    private Checkout() {}

    /** The jars in a folder of the launcher's build. */
    public static List<Path> launcherJars(String folder) {
        return list(ROOT.resolve("launcher/target").resolve(folder)).stream()
                .filter(file -> file.toString().endsWith(".jar"))
                .toList();
    }

    /** The bundles that a carrier, such as {@code launcher.cuda}, nests in its jar. */
    public static List<Path> bundles(String carrier) {
        return list(ROOT.resolve(carrier).resolve("target/bundles"));
    }

    /** The class path of the command line. */
    public static List<Path> classPath() {
        return list(ROOT.resolve("distribution/target/tensite/lib"));
    }

    public static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
