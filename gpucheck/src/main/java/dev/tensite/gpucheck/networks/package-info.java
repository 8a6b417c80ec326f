/** ONNX models with seeded weights and the shapes of well-known networks, made on the spot since they are large. */
@NullMarked
package dev.tensite.gpucheck.networks;

import org.jspecify.annotations.NullMarked;
