/**
 * What PTX instructions mean. A kernel is decoded once. Each instruction then runs for all threads of a block that
 * have reached it, in one loop over arrays that hold a register of every thread.
 */
@NullMarked
package dev.tensite.emulator.interpreter;

import org.jspecify.annotations.NullMarked;
