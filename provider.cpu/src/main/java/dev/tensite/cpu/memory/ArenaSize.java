package dev.tensite.cpu.memory;

/** The lengths of the two arrays that a call needs. */
public record ArenaSize(int floats, int longs) {
    public long bytes() {
        return 4L * floats + 8L * longs;
    }
}
