package dev.tensite.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@link Overhead}. */
@Command(name = "overhead", description = "Measures with JMH what auto and telemetry add to a warm call.")
final class OverheadCommand implements Callable<Integer> {
    @Parameters(paramLabel = "WAY", description = "A site and settings, as in 'auto telemetry=detailed'.")
    List<String> ways = new ArrayList<>();

    @Option(names = "--forks", paramLabel = "N", description = "JVMs for each way (default: 3).")
    int forks = 3;

    @Override
    public Integer call() throws RunnerException {
        System.out.println(Hardware.describe() + "\n");
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Overhead.class.getName())
                .forks(forks)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true);
        if (!ways.isEmpty()) {
            options.param("way", ways.toArray(String[]::new));
        }
        new Runner(options.build()).run();
        return 0;
    }
}
