/** The check that is carried to a GPU host: it runs each part in a process of its own, and writes one report. */
@NullMarked
package dev.tensite.gpucheck;

import org.jspecify.annotations.NullMarked;
