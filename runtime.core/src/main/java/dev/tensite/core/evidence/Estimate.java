package dev.tensite.core.evidence;

import java.util.Arrays;

/**
 * How long a site takes for a program.
 *
 * @param nanos the median of the samples
 * @param noise their median distance from it, in nanoseconds
 */
public record Estimate(double nanos, double noise, int samples) {
    /** Summarises at least one sample. */
    public static Estimate of(double... samples) {
        double median = median(samples.clone());
        double[] distances = new double[samples.length];
        Arrays.setAll(distances, i -> Math.abs(samples[i] - median));
        return new Estimate(median, median(distances), samples.length);
    }

    private static double median(double[] values) {
        Arrays.sort(values);
        return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
    }

    public Estimate times(double factor) {
        return new Estimate(nanos * factor, noise * factor, samples);
    }
}
