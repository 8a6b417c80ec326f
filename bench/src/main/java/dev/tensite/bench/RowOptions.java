package dev.tensite.bench;

import dev.tensite.BadRequestException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** Which rows of a table to measure, and for how long. */
public final class RowOptions {
    @Option(
            names = "--threads",
            split = ",",
            paramLabel = "N",
            defaultValue = "1,2",
            description = "Thread counts (default: 1,2).")
    List<Integer> threads = new ArrayList<>();

    @Option(names = "--only", paramLabel = "REGEX", description = "Only the rows whose name and inputs this finds.")
    Pattern only = Pattern.compile("");

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each runtime and row (default: 7).")
    int rounds = 7;

    @Option(names = "--round-ms", paramLabel = "MS", description = "The length of a round (default: ${DEFAULT-VALUE}).")
    int roundMillis;

    public RowOptions(int defaultRoundMillis) {
        roundMillis = defaultRoundMillis;
    }

    public List<Integer> threads() {
        if (threads.stream().anyMatch(count -> count < 1)) {
            throw new BadRequestException("--threads must be at least 1");
        }
        return threads.stream().distinct().toList();
    }

    public Predicate<String> wanted() {
        return only.asPredicate();
    }

    public Rounds method() {
        if (rounds < 1 || roundMillis < 1) {
            throw new BadRequestException("--rounds and --round-ms must be at least 1");
        }
        return new Rounds(rounds, Duration.ofMillis(roundMillis));
    }
}
