package dev.tensite.bench.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.bench.Rounds;
import java.io.StringReader;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class ChartTest {
    @Test
    void winsAndLossesOfOneFactorAreMirroredAboutParity() throws Exception {
        Document chart = draw(speed("win", 200, 1.5), speed("loss", 50, 0.9));

        Element win = find(chart, "bar met");
        Element loss = find(chart, "bar missed");
        double parity = number(find(chart, "parity"), "x1");
        assertThat(number(win, "x")).isEqualTo(parity);
        assertThat(number(loss, "x") + number(loss, "width")).isCloseTo(parity, within(0.11));
        assertThat(number(win, "width")).isPositive().isEqualTo(number(loss, "width"));
        assertThat(chart.getDocumentElement().getTextContent()).contains("2.00", "0.50\nmissed");
    }

    @Test
    void theAxisGrowsToHoldAnyRatio() throws Exception {
        Document chart = draw(speed("win", 3000, 3), speed("loss", 3, 1));

        Element win = find(chart, "bar met");
        assertThat(number(win, "x") + number(win, "width")).isLessThan(number(chart.getDocumentElement(), "width"));
        assertThat(number(win, "width") / number(find(chart, "bar missed"), "width"))
                .isCloseTo(Math.log(30) / -Math.log(0.03), within(0.01));
    }

    @Test
    void namesStayText() throws Exception {
        Document chart = draw(speed("<a> & ]]>", 100, 1));

        assertThat(find(chart, "name").getTextContent()).isEqualTo("<a> & ]]>");
    }

    /** Tensite takes 100 ns. */
    private static Speed speed(String name, long peerNanos, double target) {
        return new Speed(name, 1, Target.atLeast(target), new Rounds.Comparison(100, peerNanos, 0.001, 1000));
    }

    private static Document draw(Speed... speeds) throws Exception {
        InputSource svg = new InputSource(new StringReader(Chart.of(List.of(speeds), "A machine")));
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg);
    }

    private static Element find(Document chart, String style) {
        NodeList all = chart.getElementsByTagName("*");
        return IntStream.range(0, all.getLength())
                .mapToObj(index -> (Element) all.item(index))
                .filter(element -> element.getAttribute("class").equals(style))
                .findFirst()
                .orElseThrow();
    }

    private static double number(Element element, String attribute) {
        return Double.parseDouble(element.getAttribute(attribute));
    }
}
