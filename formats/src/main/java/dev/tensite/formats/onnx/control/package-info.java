/** Branches, loops and sequences: the operators that decide what gets traced, and how often. */
@NullMarked
package dev.tensite.formats.onnx.control;

import org.jspecify.annotations.NullMarked;
