/** Calls of a loaded model on tensors from files: once, or timed. Nothing here parses arguments or prints. */
@NullMarked
package dev.tensite.commands.call;

import org.jspecify.annotations.NullMarked;
