/** What keeps requests from exhausting the server: bounds on their number, memory and time, and the refusal past each. */
@NullMarked
package dev.tensite.server.limits;

import org.jspecify.annotations.NullMarked;
