package dev.tensite.emulator;

/**
 * What is alive in the driver.
 *
 * @param graphs graphs and executable graphs
 * @param contexts references to primary contexts
 */
public record Resources(
        long deviceBytes, long pinnedBytes, int modules, int graphs, int streams, int events, int contexts) {
    public static final Resources NONE = new Resources(0, 0, 0, 0, 0, 0, 0);
}
