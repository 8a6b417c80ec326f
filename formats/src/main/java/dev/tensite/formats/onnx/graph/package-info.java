/**
 * Compiles a model's graphs once, at load, into steps over numbered slots, and walks those steps for each trace,
 * handing every node to its operator's rule.
 */
@NullMarked
package dev.tensite.formats.onnx.graph;

import org.jspecify.annotations.NullMarked;
