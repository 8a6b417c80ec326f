package dev.tensite.gpucheck.parts;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code selftest}, shared among processes, since most of its time is the driver assembling one kernel after another. */
final class ConformancePart {
    private static final int MOST_PROCESSES = 6;

    private record Selftest(int passed, List<String> failed, List<String> declined) {}

    private ConformancePart() {}

    static void run(Stage stage, Findings findings) throws IOException, InterruptedException {
        int processes = stage.sized(Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, MOST_PROCESSES), 1);
        List<Process> running = new ArrayList<>();
        for (int share = 0; share < processes; share++) {
            String names = stage.sized(namesOf(share, processes), "^(softmax|gather)");
            running.add(stage.command(output(stage, share), "selftest", "--site", Stage.CUDA, "--only", names));
        }
        int passed = 0;
        List<String> failed = new ArrayList<>();
        List<String> declined = new ArrayList<>();
        for (int share = 0; share < processes; share++) {
            running.get(share).waitFor();
            Selftest result = Json.read(output(stage, share), Selftest.class);
            passed += result.passed();
            failed.addAll(result.failed());
            declined.addAll(result.declined());
            findings.figure("table", new Selftest(passed, failed, declined));
        }
        findings.require(failed.isEmpty(), failed.size() + " cases failed");
        findings.require(passed > 0, "no case passed");
    }

    /** A pattern for one share of the cases. Every name is in exactly one, by the remainder of its length. */
    static String namesOf(int share, int shares) {
        return "^(.{" + shares + "})*.{" + share + "}$";
    }

    private static Path output(Stage stage, int share) {
        return stage.folder().resolve("selftest-" + share + ".json");
    }
}
