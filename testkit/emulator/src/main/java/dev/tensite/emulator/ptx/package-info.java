/** The syntax of PTX: text in, entries and their statements out. */
@NullMarked
package dev.tensite.emulator.ptx;

import org.jspecify.annotations.NullMarked;
