/** Turns a function of terms into a graph, folding what is constant on the way. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.trace;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
