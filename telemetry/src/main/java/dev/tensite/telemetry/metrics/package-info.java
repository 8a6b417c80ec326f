/** Plain counters on the path of a call, which the Prometheus client reads when it is scraped. */
@NullMarked
package dev.tensite.telemetry.metrics;

import org.jspecify.annotations.NullMarked;
