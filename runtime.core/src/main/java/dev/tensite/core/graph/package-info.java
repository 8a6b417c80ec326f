/** The graph behind a program: its values and nodes, their types, their cost and their lifetimes. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.core.graph;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
