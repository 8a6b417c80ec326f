/** The runtime's flat, typed settings, and how components receive them. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.settings;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
