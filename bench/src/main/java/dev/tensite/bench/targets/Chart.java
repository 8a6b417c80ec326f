package dev.tensite.bench.targets;

import dev.tensite.commands.report.Figures;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * Draws speeds as an SVG image: a bar from parity to each ratio, on a logarithmic axis so that twice as fast and half
 * as fast are equally long. It paints its own background, since an image cannot see the page's.
 */
final class Chart {
    private static final int WIDTH = 820;
    private static final int MARGIN = 16;
    private static final int PLOT_LEFT = 250;
    private static final int PLOT_RIGHT = 700;
    private static final int PLOT_TOP = 104;
    private static final int LINE = 16;
    private static final int BAR = 10;
    private static final int GAP = 10;

    private static final String STYLE = """
            <style>
            svg { font: 12px system-ui, sans-serif }
            .page { fill: #ffffff; stroke: #d1d9e0 }
            text, .target { fill: #1f2328 }
            .title { font-size: 15px; font-weight: 600 }
            .note { fill: #59636e }
            .grid { stroke: #d1d9e0 }
            .range, .parity { stroke: #59636e }
            .met { fill: #54aeff }
            .missed { fill: #fb8f44 }
            @media (prefers-color-scheme: dark) {
              .page { fill: #0d1117; stroke: #3d444d }
              text, .target { fill: #f0f6fc }
              .note { fill: #9198a1 }
              .grid { stroke: #3d444d }
              .range, .parity { stroke: #d1d7e0 }
              .met { fill: #1f6feb }
              .missed { fill: #bd561d }
            }
            </style>
            """;

    private final StringBuilder body = new StringBuilder();

    /** The ends of the axis, as powers of two. */
    private final int lowest;

    private final int highest;

    private Chart(List<Speed> speeds) {
        DoubleSummaryStatistics powers = speeds.stream()
                .flatMapToDouble(speed ->
                        DoubleStream.of(speed.times().ratio(), speed.target().bound()))
                .map(Chart::log2)
                .summaryStatistics();
        lowest = (int) Math.floor(Math.min(-1, powers.getMin()));
        highest = (int) Math.ceil(Math.max(1, powers.getMax()));
    }

    static String of(List<Speed> speeds, String caption) {
        return new Chart(speeds).draw(speeds, caption);
    }

    private String draw(List<Speed> speeds, String caption) {
        Map<String, List<Speed>> races =
                speeds.stream().collect(Collectors.groupingBy(Speed::name, LinkedHashMap::new, Collectors.toList()));
        int bottom = PLOT_TOP + speeds.size() * LINE + races.size() * GAP;
        String title = "The peer's time over Tensite's: right of 1, Tensite is faster";
        text("title", MARGIN, 22, "start", title);
        text("note", MARGIN, 42, "start", "The peer is OpenBLAS for matmul, and otherwise ONNX Runtime.");
        legend(66);
        axis(bottom);
        int y = PLOT_TOP + (GAP + LINE) / 2;
        for (List<Speed> race : races.values()) {
            text(
                    "name",
                    MARGIN,
                    y + (race.size() - 1) * LINE / 2.0,
                    "start",
                    race.getFirst().name());
            for (Speed speed : race) {
                bar(speed, y);
                y += LINE;
            }
            y += GAP;
        }
        text("note", MARGIN, bottom + 18, "start", caption);
        int height = bottom + 36;
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img">
                <title>%3$s</title>
                %4$s<rect class="page" x="0.5" y="0.5" width="%5$d" height="%6$d" rx="6"/>
                %7$s</svg>
                """, WIDTH, height, title, STYLE, WIDTH - 1, height - 1, body);
    }

    private void legend(int y) {
        box("met", MARGIN, MARGIN + 20, y, BAR);
        text("note", MARGIN + 26, y, "start", "target met");
        box("missed", MARGIN + 120, MARGIN + 140, y, BAR);
        text("note", MARGIN + 146, y, "start", "target missed");
        box("target", MARGIN + 260, MARGIN + 263, y, LINE);
        text("note", MARGIN + 270, y, "start", "target");
        line("range", MARGIN + 340, y, MARGIN + 360, y);
        text("note", MARGIN + 366, y, "start", "range of the rounds");
    }

    private void axis(int bottom) {
        for (int power = lowest; power <= highest; power++) {
            double ratio = Math.scalb(1.0, power);
            line(power == 0 ? "parity" : "grid", x(ratio), PLOT_TOP, x(ratio), bottom);
            text("note", x(ratio), PLOT_TOP - 10, "middle", Figures.brief(ratio));
        }
    }

    private void bar(Speed speed, int y) {
        double ratio = speed.times().ratio();
        double target = x(speed.target().bound());
        text("note", PLOT_LEFT - 10, y, "end", Figures.count(speed.threads(), "thread"));
        box("bar " + (speed.isMet() ? "met" : "missed"), x(Math.min(1, ratio)), x(Math.max(1, ratio)), y, BAR);
        line("range", x(speed.times().lowestRatio()), y, x(speed.times().highestRatio()), y);
        box("target", target - 1.5, target + 1.5, y, LINE);
        text("ratio", PLOT_RIGHT + 46, y, "end", speed.target().show(ratio));
        if (!speed.isMet()) {
            text("note", PLOT_RIGHT + 54, y, "start", "missed");
        }
    }

    /** Only a round's ratio can lie beyond the axis, and is cut off there. */
    private double x(double ratio) {
        double along = (Math.clamp(log2(ratio), lowest, highest) - lowest) / (highest - lowest);
        return PLOT_LEFT + along * (PLOT_RIGHT - PLOT_LEFT);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }

    private void box(String style, double left, double right, double middle, double height) {
        body.append(String.format(
                Locale.ROOT,
                "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>\n",
                style,
                left,
                middle - height / 2,
                right - left,
                height));
    }

    private void line(String style, double x1, double y1, double x2, double y2) {
        body.append(String.format(
                Locale.ROOT,
                "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n",
                style,
                x1,
                y1,
                x2,
                y2));
    }

    private void text(String style, double x, double middle, String anchor, String words) {
        body.append(String.format(
                Locale.ROOT,
                "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n",
                style,
                x,
                middle + 4,
                anchor,
                words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")));
    }
}
