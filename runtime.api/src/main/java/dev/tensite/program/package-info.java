/**
 * What a site is given: a graph of primitive operations with static shapes. The meaning and the form of an operation
 * never change. New abilities arrive as new operations, which a site receives only if its card lists them.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.program;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
