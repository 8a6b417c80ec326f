/** What users call: a {@link dev.tensite.TensorRuntime} loads models, and a model turns tensors into a result. */
@Export
@Version("1.1.0")
@NullMarked
package dev.tensite;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
