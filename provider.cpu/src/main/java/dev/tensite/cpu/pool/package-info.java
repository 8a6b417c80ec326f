/** The one pool of threads that helps all callers. A caller always works itself, so it never waits for a free thread. */
@NullMarked
package dev.tensite.cpu.pool;

import org.jspecify.annotations.NullMarked;
