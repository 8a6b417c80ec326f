/** Operations that a site can run faster than their parts, each with its decomposition. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.composite;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
