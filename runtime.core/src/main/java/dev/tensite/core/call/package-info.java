/** Runs a traced function: caches its programs by input types, and traces on from wherever the cache ends. */
@NullMarked
package dev.tensite.core.call;

import org.jspecify.annotations.NullMarked;
