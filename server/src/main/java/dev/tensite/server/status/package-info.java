/** What an operator sees of a server: readiness, counts and times, as metrics and as a page. */
@NullMarked
package dev.tensite.server.status;

import org.jspecify.annotations.NullMarked;
