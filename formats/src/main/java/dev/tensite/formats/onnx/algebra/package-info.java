/** Rules of the ONNX operators that are matrix products at heart: index notation, determinants and spectra. */
@NullMarked
package dev.tensite.formats.onnx.algebra;

import org.jspecify.annotations.NullMarked;
