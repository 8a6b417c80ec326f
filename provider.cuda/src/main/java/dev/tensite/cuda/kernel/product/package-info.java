/** The kernels that multiply tiles in shared memory: matrix products, convolutions as such products, and attention. */
@NullMarked
package dev.tensite.cuda.kernel.product;

import org.jspecify.annotations.NullMarked;
