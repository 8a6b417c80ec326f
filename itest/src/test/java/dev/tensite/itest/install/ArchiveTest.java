package dev.tensite.itest.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.itest.Bundles;
import dev.tensite.itest.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked outside the checkout in a folder with spaces in its name. */
class ArchiveTest {
    private static final String VERSION = System.getProperty("tensite.version");
    private static final Path HOSTS = Checkout.ROOT.resolve("itest/target/hosts");
    private static final Pattern LISTED_JAR = Pattern.compile("`([\\w.-]+)\\.jar`");

    private static Path home;

    private Sandbox sandbox;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        Path programs = Files.createDirectory(folder.resolve("my programs"));
        Path archive = Checkout.ROOT.resolve("distribution/target/tensite-" + VERSION + ".tar.gz");
        Sandbox.in(folder).run("tar", "-xzf", archive.toString(), "-C", programs.toString());
        home = programs.resolve("tensite-" + VERSION);
    }

    @BeforeEach
    void prepare(@TempDir Path folder) throws IOException {
        sandbox = Sandbox.in(folder);
    }

    @Test
    void theScriptRunsAModelThroughLinks() throws Exception {
        Path absolute = Files.createSymbolicLink(sandbox.folder().resolve("absolute"), home.resolve("bin/tensite"));
        Path relative = Files.createSymbolicLink(sandbox.folder().resolve("relative"), absolute.getFileName());

        assertThat(sandbox.run(relative.toString(), "--version").out()).isEqualTo("tensite " + VERSION + "\n");
        assertThat(sandbox.run(relative.toString(), "demo").out()).containsSubsequence("Rolling deployments", "geese");
        sandbox.assertNothingIsLeft();
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        String script = """
                source "$0"
                offer() {
                  COMP_WORDS=(tensite "$@") COMP_CWORD=$# COMP_LINE="tensite $*"
                  _complete_tensite
                  echo "${COMPREPLY[@]}"
                }
                offer ins
                offer run --outp
                """;
        Path completion = home.resolve("share/bash-completion/completions/tensite");

        assertThat(sandbox.run("bash", "-c", script, completion.toString()).out())
                .isEqualTo("inspect\n--output\n");
    }

    @Test
    void stockFelixRunsTheDocumentedBundles() throws Exception {
        Path bundles = documentedBundles();
        Path cache = sandbox.folder().resolve("cache");

        assertHosted(sandbox.java(
                "-Dorg.ops4j.pax.logging.DefaultServiceLog.level=WARN",
                "-Dfelix.config.properties="
                        + configuration("felix.auto.deploy.action=install,start")
                                .toUri(),
                "-jar",
                HOSTS.resolve("org.apache.felix.main.jar").toString(),
                "-b",
                bundles.toString(),
                cache.toString()));
    }

    @Test
    void stockEquinoxRunsTheDocumentedBundles() throws Exception {
        String bundles = Checkout.list(documentedBundles()).stream()
                .map(jar -> "reference:file:" + jar + "@start")
                .collect(Collectors.joining(","));

        assertHosted(sandbox.java(
                "-Dorg.ops4j.pax.logging.DefaultServiceLog.level=WARN",
                "-Dosgi.bundles=" + bundles,
                "-Declipse.ignoreApp=true",
                "-Dosgi.noShutdown=true",
                "-jar",
                HOSTS.resolve("org.eclipse.osgi.jar").toString(),
                "-configuration",
                sandbox.folder().resolve("configuration").toString()));
    }

    private Path configuration(String line) throws IOException {
        return Files.writeString(sandbox.folder().resolve("config.properties"), line);
    }

    private static void assertHosted(Sandbox.Outcome outcome) {
        // A warning, such as one about the Vector API, would be a further line.
        assertThat(outcome.out().lines()).containsExactly("[2.0, 4.0] from cpu", "[0.5, 0.5] from cpu");
    }

    /** A folder with the bundles that the manual calls required, a logger, the recipe and the test's own bundle. */
    private Path documentedBundles() throws IOException {
        Path folder = Files.createDirectory(sandbox.folder().resolve("bundles"));
        List<String> names = Files.readAllLines(home.resolve("docs/installing.md")).stream()
                .filter(line -> line.startsWith("| Required"))
                .flatMap(line -> LISTED_JAR.matcher(line).results())
                .map(match -> match.group(1))
                .toList();
        for (String name : names) {
            Path jar = Checkout.list(home.resolve("bundles")).stream()
                    .filter(file -> file.getFileName().toString().matches(Pattern.quote(name) + "(-\\d.*)?\\.jar"))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("the archive lacks " + name));
            Files.copy(jar, folder.resolve(jar.getFileName()));
        }
        Files.copy(HOSTS.resolve("pax-logging-api.jar"), folder.resolve("pax-logging-api.jar"));
        Path recipe = Checkout.ROOT.resolve("examples/component/target/examples.component-" + VERSION + ".jar");
        Files.copy(recipe, folder.resolve("recipe.jar"));
        Map<String, String> headers = Map.of(
                "Bundle-SymbolicName", "hosted",
                "Bundle-Activator", HostedApplication.class.getName(),
                "Import-Package", "dev.tensite,org.osgi.framework,org.osgi.util.tracker");
        Files.write(folder.resolve("hosted.jar"), Bundles.jar(headers, Bundles.classFile(HostedApplication.class)));
        return folder;
    }
}
