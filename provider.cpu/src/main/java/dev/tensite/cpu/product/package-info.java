/** Matrix products on the register tile: packing the right operand, and cutting the work into blocks. */
@NullMarked
package dev.tensite.cpu.product;

import org.jspecify.annotations.NullMarked;
