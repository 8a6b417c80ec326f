package dev.tensite.program;

/**
 * Cross-correlates {@code [batch, channels, spatial...]}, padded with zeros, with weights {@code [filters, channels /
 * groups, window...]}, giving {@code [batch, filters, positions...]}. Types and accumulation are as in {@link MatMul}.
 */
public record Conv(Window window, int groups) implements Operation {
    @Override
    public String id() {
        return "conv";
    }
}
