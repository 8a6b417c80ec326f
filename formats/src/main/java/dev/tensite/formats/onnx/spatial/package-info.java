/** Rules of the ONNX operators that work on neighbourhoods in {@code [batch, channels, spatial axes...]}. */
@NullMarked
package dev.tensite.formats.onnx.spatial;

import org.jspecify.annotations.NullMarked;
