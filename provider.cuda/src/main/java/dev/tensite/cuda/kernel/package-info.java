/**
 * The kernels other than products. Each is a record of what its text depends on, with a {@code call} method that chooses
 * that text and its arguments for some operands, and a {@code write} method that reads those arguments by name.
 */
@NullMarked
package dev.tensite.cuda.kernel;

import org.jspecify.annotations.NullMarked;
