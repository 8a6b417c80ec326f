/** Operations that look at a whole line of elements along an axis: reductions, softmax, normalisation, scans. */
@NullMarked
package dev.tensite.cpu.rows;

import org.jspecify.annotations.NullMarked;
