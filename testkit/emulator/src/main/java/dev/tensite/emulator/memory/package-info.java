/** Device memory that knows its bounds, which of its bytes were written, and which thread touched each last. */
@NullMarked
package dev.tensite.emulator.memory;

import org.jspecify.annotations.NullMarked;
