/** One table of small programs that holds any site to the reference interpreter. */
@Export
@Version("1.1.0")
@NullMarked
package dev.tensite.testkit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
