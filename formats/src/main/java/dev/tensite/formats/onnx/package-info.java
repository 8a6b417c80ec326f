/** The ONNX front end: a service that turns a model file into a function which core can trace. */
@NullMarked
package dev.tensite.formats.onnx;

import org.jspecify.annotations.NullMarked;
