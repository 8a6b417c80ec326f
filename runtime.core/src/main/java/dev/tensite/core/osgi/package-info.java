/** Declarative Services components that put the core into a framework. */
@NullMarked
package dev.tensite.core.osgi;

import org.jspecify.annotations.NullMarked;
