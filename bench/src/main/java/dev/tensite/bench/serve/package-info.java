/** Drives {@code tensite serve} from outside its process, as clients and operators do. */
@NullMarked
package dev.tensite.bench.serve;

import org.jspecify.annotations.NullMarked;
