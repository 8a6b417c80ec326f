package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.memory.AddressSpace;
import java.util.List;

/**
 * One run of a kernel.
 *
 * @param arguments each parameter's bits
 * @param instructionLimit how many instructions a block may execute before it counts as hung
 * @param corrupt whether the floats that it stores in global memory are to be wrong
 */
public record Launch(
        Extent grid, Extent block, List<Long> arguments, AddressSpace global, long instructionLimit, boolean corrupt) {}
