/** Rules of the ONNX operators that convert to and from scaled integers, and that compute with them. */
@NullMarked
package dev.tensite.formats.onnx.quantised;

import org.jspecify.annotations.NullMarked;
