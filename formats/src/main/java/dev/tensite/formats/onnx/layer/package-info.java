/** Rules of the ONNX operators that stand for a whole layer of a network: normalisation, recurrence, attention, loss. */
@NullMarked
package dev.tensite.formats.onnx.layer;

import org.jspecify.annotations.NullMarked;
