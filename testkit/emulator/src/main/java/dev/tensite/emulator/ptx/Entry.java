package dev.tensite.emulator.ptx;

import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * A kernel as written.
 *
 * @param maxThreads the bound that {@code .maxntid} puts on a block's threads
 * @param labels for each label, the index of the statement that follows it
 */
public record Entry(
        String name,
        SequencedMap<String, Type> parameters,
        int maxThreads,
        Map<String, Type> registers,
        List<Shared> shared,
        List<Statement> statements,
        Map<String, Integer> labels) {

    /** A variable in shared memory. */
    public record Shared(String name, long bytes, int alignment) {}
}
