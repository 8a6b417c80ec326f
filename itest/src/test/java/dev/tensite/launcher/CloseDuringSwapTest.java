package dev.tensite.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.CancelledException;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Installation;
import dev.tensite.admin.Installer;
import dev.tensite.itest.swap.Gate;
import dev.tensite.itest.swap.ToyJar;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.FrameworkUtil;

/** The launcher's {@code close()} while a bundle is being installed, with the whole conformance table. */
class CloseDuringSwapTest {
    @TempDir
    Path jars;

    @TempDir
    Path storage;

    @ParameterizedTest
    @CsvSource({"component, activate 1", "activator, activate 1", "component, run 1"})
    @Timeout(25)
    @SuppressWarnings("try") // Closing early is the test.
    void closeEndsTheInstallationAndLeavesNothing(String kind, String event) throws Exception {
        ToyJar toy = ToyJar.revision("1");
        Path jar = (kind.equals("activator") ? toy.withActivator() : toy).in(jars);
        try (Gate gate = new Gate();
                ExecutorService threads = Executors.newSingleThreadExecutor();
                Container container = new Container(storage, Container.Purpose.LIBRARY)) {
            container.start();
            container
                    .context()
                    .registerService(Consumer.class, gate.at(event), FrameworkUtil.asDictionary(Map.of("toy", "hook")));
            Installer installer = container.service(Installer.class);
            Model model = container.service(TensorRuntime.class).define(Formula.of(Expr::neg));
            Future<Installation> installation = threads.submit(() -> installer.install(jar));
            gate.awaitBlocked();

            container.close();

            assertThatThrownBy(installation::get).cause().isInstanceOf(CancelledException.class);
            assertThatThrownBy(() -> installer.install(jar)).isInstanceOf(CancelledException.class);
            assertThatThrownBy(() -> model.run(Tensor.scalar(1f))).hasMessageContaining("closed");
            assertThat(storage).isEmptyDirectory();
        }
    }
}
