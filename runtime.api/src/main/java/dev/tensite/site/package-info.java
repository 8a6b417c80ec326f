/** The contract of a compute site: register a {@link dev.tensite.site.TensorExecutor} service. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.site;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
