/**
 * Convolution and pooling. Both want the channels of a position side by side and leave their results so, which keeps a
 * whole network in that layout whatever order its model states.
 */
@NullMarked
package dev.tensite.cpu.window;

import org.jspecify.annotations.NullMarked;
