/** What a command has to say, as text for a terminal or as JSON. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.commands.report;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
