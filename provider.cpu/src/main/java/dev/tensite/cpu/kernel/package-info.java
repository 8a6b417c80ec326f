/**
 * The inner loops of the site, as the rest of it sees them: what each computes, a plain version that is quick from its
 * first call, and the switch to the vector version once that is compiled.
 */
@NullMarked
package dev.tensite.cpu.kernel;

import org.jspecify.annotations.NullMarked;
