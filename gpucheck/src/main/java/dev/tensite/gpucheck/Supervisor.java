package dev.tensite.gpucheck;

import dev.tensite.gpucheck.parts.Findings;
import dev.tensite.gpucheck.parts.Json;
import dev.tensite.gpucheck.parts.Part;
import dev.tensite.gpucheck.parts.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gives each part a process, since a sticky CUDA error or a hung driver ruins the one in which it happens. */
final class Supervisor implements AutoCloseable {
    private static final int LOG_LINES = 40;

    /** No part may take more of the time than this, so that one that hangs leaves some for the others. */
    private static final double LONGEST_SHARE = 0.4;

    private final Instant started = Instant.now();
    private final String python;
    private final Duration limit;
    private final Path scratch;

    Supervisor(String python, Duration limit) throws IOException {
        this.python = python;
        this.limit = limit;
        scratch = Files.createTempDirectory("tensite-gpu-check");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Writes the report after each part, so that it is there however the check ends. */
    Report run(Set<Part> parts, Path file) throws IOException, InterruptedException {
        String build = Files.readString(Stage.home().resolve("build.txt")).strip();
        List<Report.Outcome> outcomes = new ArrayList<>();
        parts.forEach(part -> outcomes.add(Report.Outcome.notRun(part, "the check was stopped")));
        int index = 0;
        for (Part part : parts) {
            Report.Outcome device = outcomes.getFirst();
            Duration left = limit.minus(Duration.between(started, Instant.now()));
            Report.Outcome outcome;
            if (part != Part.DEVICE && device.status() != Report.Status.PASSED) {
                outcome = Report.Outcome.notRun(part, "there is no usable GPU");
            } else if (!left.isPositive()) {
                outcome = Report.Outcome.notRun(part, "no time was left; raise --seconds");
            } else {
                System.err.println("Running " + part + "...");
                long millis = Math.min(left.toMillis(), (long) (limit.toMillis() * LONGEST_SHARE));
                outcome = run(part, device.isPhysicalDevice(), Duration.ofMillis(millis));
            }
            outcomes.set(index++, outcome);
            Json.write(file, Report.of(started, build, outcomes));
        }
        return Report.of(started, build, outcomes);
    }

    @Override
    public synchronized void close() {
        kill(ProcessHandle.current().descendants());
        if (!Files.exists(scratch)) {
            return;
        }
        try (Stream<Path> files = Files.walk(scratch)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException | UncheckedIOException e) {
            System.err.println("run: could not remove " + scratch + ": " + e);
        }
    }

    private Report.Outcome run(Part part, boolean physical, Duration allowed) throws IOException, InterruptedException {
        Path folder = Files.createDirectory(scratch.resolve(part.toString()));
        Path log = folder.resolve("log.txt");
        var stage = new Stage(folder, physical, python);
        ProcessBuilder builder = stage.process(part).redirectErrorStream(true).redirectOutput(log.toFile());
        // The driver keeps assembled kernels here, so later parts share them and the user's cache is left alone.
        builder.environment()
                .put("CUDA_CACHE_PATH", scratch.resolve("assembled").toString());
        long start = System.nanoTime();
        Process process = builder.start();
        boolean ended = process.waitFor(allowed);
        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        kill(ProcessHandle.current().descendants());

        Findings.Stored findings = Findings.read(folder);
        String problem = String.join("; ", findings.problems());
        if (!ended) {
            problem = ("stopped after " + seconds + " s; raise --seconds if it is only slow. " + problem).strip();
        } else if (process.exitValue() != 0) {
            problem = ("its process ended with status " + process.exitValue() + "; see its log. " + problem).strip();
        }
        List<String> lines = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.contains("Using incubator modules"))
                .toList();
        return new Report.Outcome(
                part.toString(),
                problem.isEmpty() ? Report.Status.PASSED : Report.Status.FAILED,
                problem,
                seconds,
                findings.figures(),
                findings.targets(),
                lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()));
    }

    private static void kill(Stream<ProcessHandle> processes) {
        processes.toList().forEach(ProcessHandle::destroyForcibly);
    }
}
