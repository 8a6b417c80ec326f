/**
 * Which parts of a site's work are recorded once and replayed, and which recordings are kept. It knows no back end: a
 * recording is an opaque handle, and every effect is passed in.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.reuse;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
