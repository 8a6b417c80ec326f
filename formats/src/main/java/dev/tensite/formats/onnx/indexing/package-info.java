/** Rules of the ONNX operators that select or place elements by their position, and the arithmetic on positions. */
@NullMarked
package dev.tensite.formats.onnx.indexing;

import org.jspecify.annotations.NullMarked;
