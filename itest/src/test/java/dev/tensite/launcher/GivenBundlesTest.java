package dev.tensite.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Installer;
import dev.tensite.itest.Checkout;
import dev.tensite.itest.swap.Gate;
import dev.tensite.itest.swap.ToyJar;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;

/** What the launcher does to bundles beyond the installer: those given at start, and those that have left. */
class GivenBundlesTest {
    private static final String AUTO = "dev.tensite.provider.auto";

    @TempDir
    Path folder;

    private static Bundle auto(Container container) {
        List<Bundle> named = Stream.of(container.context().getBundles())
                .filter(bundle -> AUTO.equals(bundle.getSymbolicName()))
                .toList();
        assertThat(named).hasSize(1);
        return named.getFirst();
    }

    @Test
    void aJarWithAWrongChecksumIsRefused() throws IOException {
        Path jar = ToyJar.revision("1").in(folder);
        byte[] bytes = Files.readAllBytes(jar);
        int lastRecordOfTheIndex = new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("PK\1\2");
        bytes[lastRecordOfTheIndex + ZipFile.CENCRC] ^= 1;
        Files.write(jar, bytes);

        assertThatThrownBy(Tensite.builder().bundle(jar)::start)
                .isInstanceOf(BadRequestException.class)
                .hasMessageContainingAll(jar.toString(), "damaged", "wrong checksum");
    }

    @Test
    @Timeout(25)
    void anActivationThatHangsIsGivenUpOn() throws Exception {
        Path jar = ToyJar.revision("1").withActivator().in(folder);
        try (Container container = new Container(folder, Container.Purpose.LIBRARY);
                Gate gate = new Gate()) {
            container.start();
            container.service(TensorRuntime.class).configure(Map.of("install_timeout_s", "1"));
            container
                    .context()
                    .registerService(
                            Consumer.class, gate.at("activate 1"), FrameworkUtil.asDictionary(Map.of("toy", "hook")));

            assertThatThrownBy(() -> container.add(List.of(jar)))
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContainingAll("did not end within 1 s", "install_timeout_s");
        }
    }

    @Test
    @Timeout(25)
    void aRebuiltJarReplacesTheBuiltInOneWhichIsThenForgotten() throws Exception {
        try (Container container = new Container(folder, Container.Purpose.LIBRARY)) {
            container.start();
            long builtIn = auto(container).getBundleId();
            List<Path> rebuilt = Checkout.launcherJars("export/tensite").stream()
                    .filter(jar -> jar.getFileName().toString().contains("provider.auto"))
                    .toList();

            container.add(rebuilt);

            assertThat(auto(container).getBundleId()).isGreaterThan(builtIn);
            WeakReference<Bundle> replaced = new WeakReference<>(auto(container));
            container.service(Installer.class).install(rebuilt.getFirst());
            while (!replaced.refersTo(null)) {
                System.gc();
                Thread.sleep(50);
            }
        }
    }
}
