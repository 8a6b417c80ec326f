package dev.tensite.emulator.ptx;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instruction as written.
 *
 * @param name the opcode with its modifiers, such as {@code fma.rn.f32}
 * @param guard the predicate register after {@code @}, if any
 * @param negated whether the guard is {@code @!}
 */
public record Statement(int line, String name, @Nullable String guard, boolean negated, List<Operand> operands) {}
