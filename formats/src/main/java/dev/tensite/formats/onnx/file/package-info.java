/** Turns the bytes of ONNX files into messages and tensors, checking each size before it is believed. */
@NullMarked
package dev.tensite.formats.onnx.file;

import org.jspecify.annotations.NullMarked;
