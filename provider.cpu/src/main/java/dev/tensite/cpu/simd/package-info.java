/**
 * The kernels on the Vector API; no other package touches it. Vectors stay in registers only if the compiler inlines
 * everything that they pass through, so kernels here call few and small helpers, and take their variations from
 * constants. Those that hold many vectors at once are written out as bytecode.
 */
@NullMarked
package dev.tensite.cpu.simd;

import org.jspecify.annotations.NullMarked;
