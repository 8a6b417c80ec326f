/** A shared library named {@code libcuda.so.1} whose every function calls into Java, written without a C compiler. */
@NullMarked
package dev.tensite.emulator.library;

import org.jspecify.annotations.NullMarked;
