/** What a site holds on its device between calls: bounded, shared by counting users, and given back on request. */
@NullMarked
package dev.tensite.cuda.memory;

import org.jspecify.annotations.NullMarked;
