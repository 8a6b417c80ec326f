package dev.tensite.bench;

import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import picocli.CommandLine.Command;

/** How close auto comes, on the wall clock, to always picking the better of two sites. */
@Command(name = "routing", description = "Times auto beside the CPU and a site that wins only on large work.")
final class RoutingSweep implements Callable<Integer> {
    private static final int WIDTH = 256;
    private static final int MOST_ROWS = 4096;

    private final Rounds rounds = new Rounds(5, Duration.ofMillis(100));

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println(Hardware.describe() + "\n");
        Path jar = bundle();
        try (Tensite runtime = Tensite.builder().set("threads", "1").bundle(jar).start()) {
            sweep(runtime);
        } finally {
            Files.delete(jar);
        }
        return 0;
    }

    private void sweep(Tensite runtime) throws InterruptedException {
        Tensor weights = values(WIDTH);
        Function<String, Model> on = site -> runtime.define(
                Formula.of(x -> x.matmul(weights)),
                LoadOptions.builder().site(site).build());
        Model cpu = on.apply("cpu");
        Model delayed = on.apply(DelayedSite.NAME);
        Model auto = on.apply("auto");
        System.out.print(Markdown.header("Rows", "cpu ms", "delayed ms", "auto ms", "auto chose"));
        long autoTotal = 0;
        long bestTotal = 0;
        for (int rows = 1; rows <= MOST_ROWS; rows *= 4) {
            Tensor x = values(rows);
            Rounds.Comparison named = rounds.compare(() -> cpu.run(x), () -> delayed.run(x));
            Model better = named.ours() < named.peer() ? cpu : delayed;
            Rounds.Comparison routed = rounds.compare(() -> auto.run(x), () -> better.run(x));
            autoTotal += routed.ours();
            bestTotal += routed.peer();
            System.out.print(Markdown.row(
                    rows,
                    Markdown.millis(better.equals(cpu) ? routed.peer() : named.ours()),
                    Markdown.millis(better.equals(cpu) ? named.peer() : routed.peer()),
                    Markdown.millis(routed.ours()),
                    auto.run(x).route().site()));
        }
        System.out.printf(
                Locale.ROOT,
                "%nIn all, auto takes %.3f times as long as the better site.%n",
                autoTotal / (double) bestTotal);
    }

    private static Tensor values(int rows) {
        Random random = new Random(rows);
        float[] values = new float[rows * WIDTH];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat();
        }
        return Tensor.of(values, rows, WIDTH);
    }

    private static Path bundle() throws IOException {
        Manifest manifest = new Manifest();
        Attributes headers = manifest.getMainAttributes();
        headers.putValue("Manifest-Version", "1.0");
        headers.putValue("Bundle-ManifestVersion", "2");
        headers.putValue("Bundle-SymbolicName", DelayedSite.NAME);
        headers.putValue("Bundle-Activator", DelayedSite.class.getName());
        headers.putValue("Import-Package", "dev.tensite,dev.tensite.program,dev.tensite.site,org.osgi.framework");
        String classFile = DelayedSite.class.getName().replace('.', '/') + ".class";
        Path jar = Files.createTempFile(DelayedSite.NAME, ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = Objects.requireNonNull(DelayedSite.class.getResourceAsStream("/" + classFile))) {
            out.putNextEntry(new JarEntry(classFile));
            code.transferTo(out);
        }
        return jar;
    }
}
