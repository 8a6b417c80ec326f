/** One operator's run of commands in Gogo: their variables, their output and their exit statuses. */
@NullMarked
package dev.tensite.shell.session;

import org.jspecify.annotations.NullMarked;
