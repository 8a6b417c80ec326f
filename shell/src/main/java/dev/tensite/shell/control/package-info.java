/** Sessions in another process, over a Unix socket that only its owner can open. */
@NullMarked
package dev.tensite.shell.control;

import org.jspecify.annotations.NullMarked;
