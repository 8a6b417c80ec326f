/** The parts of the check. Each uses Tensite as a program or a user would, and records what it finds. */
@NullMarked
package dev.tensite.gpucheck.parts;

import org.jspecify.annotations.NullMarked;
