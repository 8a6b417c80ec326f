/** The project's performance targets: measures each beside its peer, and reports them as tables and a chart. */
@NullMarked
package dev.tensite.bench.targets;

import org.jspecify.annotations.NullMarked;
