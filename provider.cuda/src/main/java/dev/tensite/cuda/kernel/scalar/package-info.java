/**
 * What the primitives do to single elements, as PTX. Only correctly rounded instructions are used and no {@code .approx}
 * one, so every device and the emulator compute the same numbers.
 */
@NullMarked
package dev.tensite.cuda.kernel.scalar;

import org.jspecify.annotations.NullMarked;
