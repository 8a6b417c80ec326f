/** The commands of Gogo's scope {@code tensite}, with their help and their completion. */
@NullMarked
package dev.tensite.shell.scope;

import org.jspecify.annotations.NullMarked;
