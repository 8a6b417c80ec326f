/**
 * Convolution and pooling. Both leave the channels of a position side by side, and read them best so, which keeps a
 * whole network in that layout whatever order its model states.
 */
@NullMarked
package dev.tensite.cpu.window;

import org.jspecify.annotations.NullMarked;
