package dev.tensite.commands.report;

import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers as reports show them, whatever the locale. */
public final class Figures {
    private Figures() {}

    /** Milliseconds, to four significant digits. */
    public static double millis(long nanos) {
        return BigDecimal.valueOf(nanos / 1e6).round(new MathContext(4)).doubleValue();
    }

    /** At most six significant digits, without trailing zeros. */
    public static String brief(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(6)).stripTrailingZeros();
        return Math.abs(value) < 1e6 && rounded.scale() < 0 ? rounded.toPlainString() : rounded.toString();
    }

    /** A count and its noun, such as "1 call" or "3 calls". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
