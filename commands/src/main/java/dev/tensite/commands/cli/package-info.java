/** The command line: options, exit statuses and the two output streams, around the logic of the sibling packages. */
@NullMarked
package dev.tensite.commands.cli;

import org.jspecify.annotations.NullMarked;
