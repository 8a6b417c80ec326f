/** The shell's front: it takes lines from a terminal, a pipe or a script, and gives them to a session. */
@NullMarked
package dev.tensite.shell;

import org.jspecify.annotations.NullMarked;
