/** Matrix products on the register tile: packing the right operand, cutting the work into blocks, and attention. */
@NullMarked
package dev.tensite.cpu.product;

import org.jspecify.annotations.NullMarked;
