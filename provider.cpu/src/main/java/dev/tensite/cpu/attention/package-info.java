/** Attention as one command: two products on the register tile, and the mask and the softmax between them. */
@NullMarked
package dev.tensite.cpu.attention;

import org.jspecify.annotations.NullMarked;
