package dev.tensite.bench.targets;

import dev.tensite.bench.Rounds;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A bound on a figure, which is shown with two decimals and a unit. */
record Target(Side side, double bound, String unit) {
    enum Side {
        AT_LEAST,
        AT_MOST
    }

    static Target atLeast(double bound) {
        return new Target(Side.AT_LEAST, bound, "");
    }

    static Target atMost(double bound, String unit) {
        return new Target(Side.AT_MOST, bound, unit);
    }

    boolean isMetBy(double figure) {
        return side == Side.AT_LEAST ? figure >= bound : figure <= bound;
    }

    /** Rounds against us, so that a figure that misses never reads as if it met the bound. */
    String show(double figure) {
        RoundingMode against = side == Side.AT_LEAST ? RoundingMode.FLOOR : RoundingMode.CEILING;
        return BigDecimal.valueOf(figure).setScale(2, against) + unit;
    }

    String showRange(Rounds.Comparison times) {
        return show(times.lowestRatio()) + " to " + show(times.highestRatio());
    }

    String verdict(double figure) {
        return isMetBy(figure) ? "yes" : "**no**";
    }

    @Override
    public String toString() {
        return (side == Side.AT_LEAST ? "at least " : "at most ") + show(bound);
    }
}
