package dev.tensite.itest.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.Test;

public class DeployFolderTest extends InFelix {
    private Path deploy;

    private void watch() throws IOException {
        deploy = Files.createDirectories(folder.resolve("deploy"));
        open.push(installer.watch(deploy));
    }

    private void put(String file, ToyJar jar) throws IOException {
        Files.write(deploy.resolve(file), jar.bytes());
    }

    private void awaitRevision(String site, String revision) throws InterruptedException {
        await(site + " at revision " + revision, () -> revisionOf(site).equals(revision));
    }

    @Test
    public void jarsAreInstalledSwappedAndRemoved() throws Exception {
        deploy = Files.createDirectories(folder.resolve("deploy"));
        put("a.jar", ToyJar.revision("1").header("Bundle-SymbolicName", "deployed"));
        watch();
        assertThat(revisionOf("toy")).isEqualTo("1");

        put("a.jar", ToyJar.revision("2").header("Bundle-SymbolicName", "deployed"));
        awaitRevision("toy", "2");
        put("b.jar", ToyJar.revision("3").header("Bundle-SymbolicName", "deployed"));
        awaitRevision("toy", "3");
        Files.delete(deploy.resolve("b.jar"));
        awaitRevision("toy", "2");
        Files.delete(deploy.resolve("a.jar"));
        await("the bundle to go", () -> bundles("deployed").isEmpty());
        assertThat(site("toy")).isEmpty();
    }

    @Test
    public void aHalfWrittenJarHarmsNothingAndABuiltInSiteComesBack() throws Exception {
        ToyJar builtIn = ToyJar.revision("built-in").header("Bundle-SymbolicName", "shipped");
        context.installBundle("shipped", new ByteArrayInputStream(builtIn.bytes()))
                .start();
        Model model = negation("toy");
        watch();
        byte[] whole = builtIn.header("Toy-Revision", "2").bytes();
        Path jar = deploy.resolve("a.jar");

        Files.write(jar, Arrays.copyOf(whole, 1000));
        // Jars are tried in the order of their names, so this one shows that the half has been.
        put("z.jar", ToyJar.revision("1").sites("marker"));
        awaitRevision("marker", "1");
        assertThat(answer(model, 1).revision()).isEqualTo("built-in");

        Files.write(jar, Arrays.copyOfRange(whole, 1000, whole.length), StandardOpenOption.APPEND);
        awaitRevision("toy", "2");
        Files.delete(jar);
        awaitRevision("toy", "built-in");
        assertThat(answer(model, 1).revision()).isEqualTo("built-in");
        await("the deployed bundle to go", () -> bundles("shipped").size() == 1);
    }

    @Test
    public void aRemovedBuiltInSiteComesBackOnlyIfItWasRolledBack() throws Exception {
        ToyJar toy = ToyJar.revision("built-in").header("Bundle-SymbolicName", "returning");
        context.installBundle("returning", new ByteArrayInputStream(toy.bytes()))
                .start();
        installer.remove("toy");
        installer.rollBack("toy");
        watch();
        put("a.jar", toy.header("Toy-Revision", "2"));
        awaitRevision("toy", "2");
        Files.delete(deploy.resolve("a.jar"));
        awaitRevision("toy", "built-in");

        installer.remove("toy");
        put("a.jar", toy);
        awaitRevision("toy", "2");
        Files.delete(deploy.resolve("a.jar"));
        await("the bundle to go", () -> bundles("returning").isEmpty());
    }

    @Test
    public void aSiteWaitsForItsLibrary() throws Exception {
        deploy = Files.createDirectories(folder.resolve("deploy"));
        put("a.jar", ToyJar.revision("1").importing("org.example.library"));
        put(
                "b.jar",
                ToyJar.revision("1")
                        .sites()
                        .header("Bundle-SymbolicName", "library")
                        .header("Export-Package", "org.example.library"));
        watch();

        assertThat(revisionOf("toy")).isEqualTo("1");
        assertThatThrownBy(() -> installer.remove("library")).hasMessageContaining("is used by toys");
    }

    @Test
    public void aMissingFolderIsRefused() {
        assertThatThrownBy(() -> installer.watch(folder.resolve("missing")))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining("create it first");
    }
}
