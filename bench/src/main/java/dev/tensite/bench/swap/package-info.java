/** Measures swaps under traffic: what they lose, what they leak, and how they delay calls. */
@NullMarked
package dev.tensite.bench.swap;

import org.jspecify.annotations.NullMarked;
