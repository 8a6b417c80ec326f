/** Loaded models: where they come from, what they accept and how long they live. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.model;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
