package dev.tensite.bench;

import dev.tensite.TensiteException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The time and the peak resident memory of a whole process. The memory is 0 where there is no {@code /proc}. */
public record ProcessCost(long nanos, long peakResidentBytes) {
    private static final Duration POLL = Duration.ofMillis(20);

    public static ProcessCost of(List<String> command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        long peakKibibytes = 0;
        while (!process.waitFor(POLL)) {
            long highWaterMark = Hardware.field(status, "VmHWM")
                    .map(text -> Long.valueOf(text.replace(" kB", "")))
                    .orElse(0L);
            peakKibibytes = Math.max(peakKibibytes, highWaterMark);
        }
        if (process.exitValue() != 0) {
            throw new TensiteException("`" + String.join(" ", command) + "` ended with status " + process.exitValue());
        }
        return new ProcessCost(System.nanoTime() - start, peakKibibytes * 1024);
    }
}
