/**
 * What routing has learnt and done, as text and numbers. It lives in core so that it outlasts a swap of the auto site,
 * and pins no site's classes.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.evidence;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
