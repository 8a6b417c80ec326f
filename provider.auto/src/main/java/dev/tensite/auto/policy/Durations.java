package dev.tensite.auto.policy;

import java.math.BigDecimal;
import java.math.MathContext;

/** Times as reasons give them. */
final class Durations {
    private Durations() {}

    /** Three significant digits, in the unit that suits. */
    static String brief(double nanos) {
        boolean micro = nanos < 999_500;
        BigDecimal figure = BigDecimal.valueOf(nanos / (micro ? 1e3 : 1e6)).round(new MathContext(3));
        return figure.stripTrailingZeros().toPlainString() + (micro ? " us" : " ms");
    }
}
