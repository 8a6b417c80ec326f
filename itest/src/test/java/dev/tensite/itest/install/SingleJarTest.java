package dev.tensite.itest.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.itest.Bundles;
import dev.tensite.itest.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

/** The library and the CUDA site inside an application's one jar, with no configuration for either. */
class SingleJarTest {
    private static final List<Path> LIBRARIES = Checkout.classPath().stream()
            .filter(jar -> !jar.endsWith("launcher.server.jar"))
            .toList();

    @TempDir
    Path folder;

    /** As shading does it: of several files of one name the first stays, and no library keeps its manifest. */
    @Test
    void merged() throws Exception {
        Map<String, byte[]> entries = new HashMap<>(Bundles.classFile(Application.class));
        for (Path library : LIBRARIES) {
            try (ZipFile jar = new ZipFile(library.toFile())) {
                for (ZipEntry entry : Collections.list(jar.entries())) {
                    entries.putIfAbsent(
                            entry.getName(), jar.getInputStream(entry).readAllBytes());
                }
            }
        }
        entries.keySet().removeIf(name -> name.equals(JarFile.MANIFEST_NAME) || name.endsWith("/"));

        assertRuns(application(entries));
    }

    @Test
    void repackagedBySpringBoot() throws Exception {
        Path jar = application(Bundles.classFile(Application.class));
        new Repackager(jar.toFile()).repackage(packer -> {
            for (Path library : LIBRARIES) {
                packer.library(new Library(library.toFile(), LibraryScope.COMPILE));
            }
        });

        assertRuns(jar);
    }

    private Path application(Map<String, byte[]> entries) throws IOException {
        byte[] jar = Bundles.jar(Map.of("Main-Class", Application.class.getName()), entries);
        return Files.write(folder.resolve("my application.jar"), jar);
    }

    private void assertRuns(Path jar) throws Exception {
        Sandbox sandbox = Sandbox.in(folder);
        assertThat(sandbox.java("-jar", jar.toString(), Sandbox.MODEL).out().lines())
                .containsExactly("[2.0, 4.0] from cpu", "[auto, cpu, cuda]");
        sandbox.assertNothingIsLeft();
    }
}
