/** Starts an embedded Apache Felix from the bundles that this jar carries, for plain Java and the command line. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.launcher;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
