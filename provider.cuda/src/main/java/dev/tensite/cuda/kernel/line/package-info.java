/** The kernels that work along lines of a tensor: reductions, softmax, layer norm, scans and sorting. */
@NullMarked
package dev.tensite.cuda.kernel.line;

import org.jspecify.annotations.NullMarked;
