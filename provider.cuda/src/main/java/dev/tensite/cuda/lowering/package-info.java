/** Turns a program into a plan: chooses kernels and their geometry, fuses nodes, and places values in memory. */
@NullMarked
package dev.tensite.cuda.lowering;

import org.jspecify.annotations.NullMarked;
