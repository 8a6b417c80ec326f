/**
 * The operator table, and the rules of the operators that every model has. A family is one file: its lines of the
 * table, then a small rule for each.
 */
@NullMarked
package dev.tensite.formats.onnx.operator;

import org.jspecify.annotations.NullMarked;
