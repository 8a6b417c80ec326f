/** The CPU site: registers the service, and ties the kernels, the threads and the memory of calls together. */
@NullMarked
package dev.tensite.cpu;

import org.jspecify.annotations.NullMarked;
