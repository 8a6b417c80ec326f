/** Ranks sentences by meaning with the MiniLM encoder. */
@NullMarked
package dev.tensite.commands.demo;

import org.jspecify.annotations.NullMarked;
