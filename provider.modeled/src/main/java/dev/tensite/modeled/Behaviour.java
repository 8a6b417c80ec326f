package dev.tensite.modeled;

import dev.tensite.BadRequestException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The costs and faults of one device, written as in {@code launch_us=50,gflops=200,launch_error=0.1}. Immutable. */
public final class Behaviour {
    private record Range(double fallback, double least, double most) {}

    private static final Map<String, Range> RANGES = ranges();

    private final Map<String, Double> given;

    private Behaviour(Map<String, Double> given) {
        this.given = given;
    }

    private static Map<String, Range> ranges() {
        Map<String, Range> ranges = new LinkedHashMap<>();
        ranges.put("launch_us", new Range(20, 0, 1e7));
        ranges.put("transfer_gbps", new Range(10, 1e-6, 1e9));
        ranges.put("gflops", new Range(1000, 1e-6, 1e9));
        ranges.put("memory_mb", new Range(4096, 0, 1e9));
        ranges.put("hang_ms", new Range(60_000, 0, 1e9));
        ranges.put("seed", new Range(0, 0, 1e15));
        for (Fault fault : Fault.values()) {
            ranges.put(fault.key(), new Range(0, 0, 1));
        }
        return Collections.unmodifiableMap(ranges);
    }

    /**
     * Reads {@code on}, which takes every default, or pairs separated by commas.
     *
     * @throws BadRequestException for an unknown name or a number out of range
     */
    public static Behaviour parse(String text) {
        return new Behaviour(Map.of()).with(text);
    }

    /** This behaviour with some pairs changed. */
    public Behaviour with(String text) {
        Map<String, Double> merged = new TreeMap<>(given);
        if (!text.equals("on")) {
            for (String pair : text.split(",", -1)) {
                String[] sides = pair.split("=", 2);
                String name = sides[0].strip();
                merged.put(name, number(name, sides.length == 2 ? sides[1].strip() : ""));
            }
        }
        return new Behaviour(merged);
    }

    private static double number(String name, String text) {
        Range range = RANGES.get(name);
        if (range == null) {
            throw new BadRequestException("a modeled device has no \"" + name + "\"; it has " + names());
        }
        boolean decimal = text.matches("[0-9]*\\.?[0-9]+([eE]-?[0-9]+)?");
        double value = decimal ? Double.parseDouble(text) : Double.NaN;
        if (!(value >= range.least() && value <= range.most())) {
            throw new BadRequestException(name + " is \"" + text + "\" but must be a number from "
                    + plain(range.least()) + " to " + plain(range.most()));
        }
        return value;
    }

    static String names() {
        return String.join(", ", RANGES.keySet());
    }

    /** What one run costs: a launch, the bytes over the bus, and the arithmetic. */
    public long nanos(long bytesMoved, long work) {
        return Math.round(get("launch_us") * 1e3 + bytesMoved / get("transfer_gbps") + work / get("gflops"));
    }

    long memoryBytes() {
        return (long) (get("memory_mb") * (1 << 20));
    }

    Duration hang() {
        return Duration.ofMillis((long) get("hang_ms"));
    }

    long seed() {
        return (long) get("seed");
    }

    double probability(Fault fault) {
        return get(fault.key());
    }

    private double get(String name) {
        return given.getOrDefault(name, Objects.requireNonNull(RANGES.get(name)).fallback());
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Behaviour behaviour && given.equals(behaviour.given);
    }

    @Override
    public int hashCode() {
        return given.hashCode();
    }
}
