/**
 * The meaning of every primitive, as plain scalar loops. Sites are tested against it, and the tracer folds constants
 * with it, so it reads and writes tensors a block at a time and never widens a whole one.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.reference;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
