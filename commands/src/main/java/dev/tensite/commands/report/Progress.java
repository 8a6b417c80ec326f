package dev.tensite.commands.report;

import java.io.Console;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar. A terminal gets one line that is redrawn, and a log a new line now and then. */
public final class Progress implements AutoCloseable {
    private static final int STEPS = 100;
    private static final int WIDTH = 78;

    private final PrintWriter err;
    private final boolean redraws;
    private final ProgressBar bar;
    private String drawn = "";

    @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again when there is no terminal.
    public Progress(String task, PrintWriter err) {
        Console console = System.console();
        this.err = err;
        this.redraws = console != null && console.isTerminal();
        this.bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(STEPS)
                .setStyle(ProgressBarStyle.ASCII)
                .hideEta()
                .setUpdateIntervalMillis(redraws ? 100 : 2000)
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                .build();
    }

    private synchronized void draw(String line) {
        if (line.equals(drawn)) {
            return;
        }
        drawn = line;
        err.print(redraws ? "\r" + line : line.stripTrailing() + System.lineSeparator());
        err.flush();
    }

    /** Shows a share from 0 to 1. */
    public void show(double share) {
        bar.stepTo(Math.round(share * STEPS));
    }

    @Override
    public void close() {
        bar.close();
        if (redraws) {
            err.println();
            err.flush();
        }
    }
}
