/** Walks a program once and appends the commands for each node. Views and reshapes become strides and no command. */
@NullMarked
package dev.tensite.cpu.lowering;

import org.jspecify.annotations.NullMarked;
