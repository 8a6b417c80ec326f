/** What a command has to say, as text for a terminal or as JSON. */
@NullMarked
package dev.tensite.commands.report;

import org.jspecify.annotations.NullMarked;
