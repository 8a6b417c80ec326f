package dev.tensite.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** Two executor processes on loopback, which get Tensite as {@code spark-submit --jars} would give it to them. */
final class LocalCluster {
    private static final Path HOME = Path.of(System.getenv("SPARK_HOME"));
    private static final Pattern TENSITE =
            Pattern.compile("(launcher|runtime\\.api|org\\.apache\\.felix\\.framework)-.*");
    private static final Pattern NEITHER = Pattern.compile("(formats|runtime\\.core)-.*|(test-)?classes");

    private LocalCluster() {}

    static SparkSession start() throws IOException {
        FileUtils.deleteDirectory(HOME.toFile());
        Path sparkJars = Files.createDirectories(HOME.resolve("jars"));
        List<String> userJars = new ArrayList<>(List.of(System.getProperty("tensite.spark.jar"), packTests()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path jar = Path.of(entry);
            String name = jar.getFileName().toString();
            if (TENSITE.matcher(name).matches()) {
                userJars.add(entry);
            } else if (!entry.isEmpty() && !NEITHER.matcher(name).matches()) {
                Files.createSymbolicLink(sparkJars.resolve(name), jar);
            }
        }
        Path temporary = Files.createDirectories(HOME.resolve("tmp"));
        return SparkSession.builder()
                .master("local-cluster[2,1,1024]")
                .config(
                        "spark.jars",
                        userJars.stream()
                                .map(jar -> Path.of(jar).toUri().toString())
                                .collect(Collectors.joining(",")))
                .config("spark.executorEnv.JAVA_HOME", System.getProperty("java.home"))
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.scheduler.minRegisteredResourcesRatio", 1)
                .config("spark.cores.max", 2)
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "300s")
                .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString())
                .config("spark.executor.extraJavaOptions", "-XX:+UseSerialGC \"-Djava.io.tmpdir=" + temporary + "\"")
                .config("spark.tensite.call_memory_mb", 200)
                .getOrCreate();
    }

    private static String packTests() {
        String jar = HOME.resolve("tests.jar").toString();
        String classes = HOME.resolveSibling("test-classes").toString();
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar, "-C", classes, "dev");
        assertThat(status).isZero();
        return jar;
    }

    /** For each executor so far, how many lines of its log have the text. */
    static List<Long> countInLogs(String text) throws IOException {
        try (Stream<Path> files = Files.walk(HOME.resolve("work"))) {
            List<Long> counts = new ArrayList<>();
            for (Path log : files.filter(file -> file.endsWith("stderr")).toList()) {
                counts.add(Files.readAllLines(log).stream()
                        .filter(line -> line.contains(text))
                        .count());
            }
            return counts;
        }
    }
}
