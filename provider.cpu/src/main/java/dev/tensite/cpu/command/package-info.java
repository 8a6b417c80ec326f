/** A prepared program as a flat list of commands, and what the code that builds such a list has at hand. */
@NullMarked
package dev.tensite.cpu.command;

import org.jspecify.annotations.NullMarked;
