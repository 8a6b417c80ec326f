/** Rewrites a program into the operations that a site lists. Rules match structure, never names. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.rewrite;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
