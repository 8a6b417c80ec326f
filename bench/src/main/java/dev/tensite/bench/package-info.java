/** Measures Tensite beside its peers, in one process and in alternating rounds, and prints Markdown tables. */
@NullMarked
package dev.tensite.bench;

import org.jspecify.annotations.NullMarked;
