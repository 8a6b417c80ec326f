/** Which kernels ran and which were missing: counted per call, and written as JSON lines on request. */
@NullMarked
package dev.tensite.telemetry.records;

import org.jspecify.annotations.NullMarked;
