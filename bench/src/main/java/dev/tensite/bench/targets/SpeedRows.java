package dev.tensite.bench.targets;

import dev.tensite.TensorRuntime;
import dev.tensite.bench.Markdown;
import dev.tensite.bench.Rounds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The races, all in one JVM and one runtime, and then the share of the machine's peak that each side reached. */
record SpeedRows(Sheet sheet, TensorRuntime runtime, Rounds method, List<Integer> threadCounts) {
    List<Speed> print(List<Race> races) throws IOException, InterruptedException {
        for (Race race : races) {
            sheet.attempt(race.name(), () -> race.rehearse(runtime));
        }
        sheet.table("Work", "Threads", "Tensite, ms", "Peer, ms", "Range", "Ratio", "Target", "Met");
        List<Speed> speeds = new ArrayList<>();
        for (Race race : races) {
            for (int threads : threadCounts) {
                sheet.attempt(race.name(), () -> speeds.add(row(race, threads)));
            }
        }
        sheet.attempt("the machine's peak", () -> printShares(races, speeds));
        return speeds;
    }

    private Speed row(Race race, int threads) throws InterruptedException {
        runtime.configure(Map.of("threads", Integer.toString(threads)));
        Rounds.Comparison times = race.run(runtime, threads, method);
        Target target = race.target();
        sheet.judge(
                target,
                times.ratio(),
                race.name(),
                threads,
                Markdown.millis(times.ours()),
                Markdown.millis(times.peer()),
                target.showRange(times));
        return new Speed(race.name(), threads, target, times);
    }

    private void printShares(List<Race> races, List<Speed> speeds) throws IOException, InterruptedException {
        Map<String, Long> operations = new LinkedHashMap<>();
        for (Race race : races) {
            operations.put(race.name(), race.operations());
        }
        operations.values().removeIf(count -> count == 0);
        if (operations.isEmpty()) {
            return;
        }
        Map<Integer, Double> peaks = new LinkedHashMap<>();
        List<String> titles = new ArrayList<>(List.of("Share of the peak", "Million operations"));
        for (int threads : threadCounts) {
            double peak = Peak.measure(threads, method);
            peaks.put(threads, peak);
            titles.add(String.format(Locale.ROOT, "Tensite on %d (of %.1f GFLOP/s)", threads, peak));
            titles.add("Peer on " + threads);
        }
        sheet.table(titles.toArray(String[]::new));
        operations.forEach((name, count) -> {
            List<String> cells = new ArrayList<>(List.of(name, String.format(Locale.ROOT, "%,.1f", count / 1e6)));
            peaks.forEach((threads, peak) -> cells.addAll(speeds.stream()
                    .filter(speed -> speed.name().equals(name) && speed.threads() == threads)
                    .map(Speed::times)
                    .map(times -> List.of(share(count, times.ours(), peak), share(count, times.peer(), peak)))
                    .findAny()
                    .orElse(List.of("", ""))));
            sheet.row(cells.toArray());
        });
    }

    static String share(long operations, long nanos, double peakPerNano) {
        return Math.round(100.0 * operations / nanos / peakPerNano) + "%";
    }
}
