/** What all kernels share: tensors in device memory, and the passing of them and of extents as named parameters. */
@NullMarked
package dev.tensite.cuda.kernel.call;

import org.jspecify.annotations.NullMarked;
