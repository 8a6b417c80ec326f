package dev.tensite.program;

/**
 * Runs a body a fixed number of times. The operands, in the order of the inputs of the body, are {@code carried}
 * starting values, then {@code sliced} tensors {@code [trips, ...]} of which each trip gets one slice, then values
 * that every trip gets whole. The body gives the next carried values, with unchanged types, and then any further ones.
 * The outputs are the last carried values and the further ones stacked as {@code [trips, ...]}. In reverse, slices are
 * both read and stacked from last to first.
 */
public record Loop(int trips, int carried, int sliced, boolean reverse, Program body) implements Operation {
    @Override
    public String id() {
        return "loop";
    }
}
