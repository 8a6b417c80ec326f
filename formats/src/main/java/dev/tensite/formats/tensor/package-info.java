/**
 * Files of tensors as numpy, safetensors and ONNX's test cases write them. Every size that a file claims is checked
 * against its length and the heap before anything is allocated.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.formats.tensor;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
