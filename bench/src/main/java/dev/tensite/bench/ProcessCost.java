package dev.tensite.bench;

import dev.tensite.TensiteException;
import java.io.IOException;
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
        long peak = 0;
        while (!process.waitFor(POLL)) {
            peak = Math.max(peak, Hardware.peakResidentBytes(process.toHandle()));
        }
        if (process.exitValue() != 0) {
            throw new TensiteException("`" + String.join(" ", command) + "` ended with status " + process.exitValue());
        }
        return new ProcessCost(System.nanoTime() - start, peak);
    }
}
