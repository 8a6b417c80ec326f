/** Runs plans on a device: takes a stream and an arena, copies in, launches or replays, and copies out. */
@NullMarked
package dev.tensite.cuda.run;

import org.jspecify.annotations.NullMarked;
