/** What operators call: services that {@link dev.tensite.TensorRuntime#service} returns. */
@Export
@Version("1.1.0")
@NullMarked
package dev.tensite.admin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
