/**
 * A pretend device: it computes real results, rounds them its own way, and has the costs and faults that it is told to
 * have. It serves to rehearse a failover, and as the example for authors of sites.
 */
@NullMarked
package dev.tensite.modeled;

import org.jspecify.annotations.NullMarked;
