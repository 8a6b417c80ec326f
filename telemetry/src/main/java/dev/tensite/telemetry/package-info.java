/** The telemetry service: it listens to dispatches, and passes them to the records and to the metrics. */
@NullMarked
package dev.tensite.telemetry;

import org.jspecify.annotations.NullMarked;
