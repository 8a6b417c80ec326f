/** The registry of sites: their generations, what hangs on each, and the leases that calls hold. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.sites;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
