package dev.tensite.server.status;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * A timeline as SVG paths, in a box of {@value #WIDTH} by 100 that the page stretches. Time is on a logarithmic scale
 * of whole decades, since one slow request would flatten a linear one.
 *
 * @param ticks the labels of the scale, from the top down
 * @param grid a line for each tick
 * @param answered bars for the number of requests, in a box of their own
 * @param peak the highest bar, in requests a second
 */
record Chart(List<String> ticks, String grid, String median, String p99, String answered, String failed, String peak) {
    private static final int STEP = 10;
    private static final int WIDTH = Timeline.SLOTS * STEP;
    private static final double HEIGHT = 100;

    static Chart of(List<Timeline.Summary> series) {
        List<Timeline.Summary> busy =
                series.stream().filter(slot -> slot.answered() > 0).toList();
        int low = (int) Math.floor(Math.log10(
                busy.stream().mapToDouble(Timeline.Summary::median).min().orElse(0.001)));
        double slowest = busy.stream().mapToDouble(Timeline.Summary::p99).max().orElse(0.01);
        int high = Math.max(low + 1, (int) Math.ceil(Math.log10(slowest)));
        List<String> ticks = new ArrayList<>();
        StringBuilder grid = new StringBuilder();
        for (int decade = high; decade >= low; decade--) {
            ticks.add(Wording.seconds(Math.pow(10, decade)));
            grid.append(step("M", 0, height(decade, low, high))).append("h").append(WIDTH);
        }
        long most = series.stream()
                .mapToLong(slot -> slot.answered() + slot.failed())
                .max()
                .orElse(0);
        return new Chart(
                ticks,
                grid.toString(),
                line(series, slot -> height(Math.log10(slot.median()), low, high)),
                line(series, slot -> height(Math.log10(slot.p99()), low, high)),
                bars(series, slot -> (slot.answered() + slot.failed()) / (double) most),
                bars(series, slot -> slot.failed() / (double) most),
                Wording.number(most / (double) Timeline.SLOT.toSeconds()));
    }

    private static double height(double decade, int low, int high) {
        return HEIGHT * (high - decade) / (high - low);
    }

    /** Breaks where there were no requests. A stretch begins with a stroke of no length, which shows as a dot. */
    private static String line(List<Timeline.Summary> series, ToDoubleFunction<Timeline.Summary> height) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < series.size(); i++) {
            if (series.get(i).answered() > 0) {
                boolean joined = i > 0 && series.get(i - 1).answered() > 0;
                path.append(step(joined ? "L" : "M", i * STEP + STEP / 2, height.applyAsDouble(series.get(i))));
                path.append(joined ? "" : "h0");
            }
        }
        return path.toString();
    }

    private static String bars(List<Timeline.Summary> series, ToDoubleFunction<Timeline.Summary> share) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < series.size(); i++) {
            double part = share.applyAsDouble(series.get(i));
            if (part > 0) {
                // A single failure among thousands must still show.
                path.append(step("M", i * STEP + 1, HEIGHT * (1 - Math.max(part, 0.08))));
                path.append("h")
                        .append(STEP - 2)
                        .append("V100h-")
                        .append(STEP - 2)
                        .append("z");
            }
        }
        return path.toString();
    }

    private static String step(String command, int x, double y) {
        return String.format(Locale.ROOT, "%s%d %.1f", command, x, y);
    }
}
