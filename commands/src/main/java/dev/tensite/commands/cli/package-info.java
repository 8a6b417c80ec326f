/** The command line: options, exit statuses and the two output streams, around the logic of the sibling packages. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.commands.cli;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
