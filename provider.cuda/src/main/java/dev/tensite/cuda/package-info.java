/** The CUDA site as the runtime sees it: one executor for each GPU, or one that says why there is none. */
@NullMarked
package dev.tensite.cuda;

import org.jspecify.annotations.NullMarked;
