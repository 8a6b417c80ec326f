/**
 * Elementwise work and copies. A pipeline takes a block that fits the first-level cache through a list of shared kernels,
 * so fusing needs no generated code and a new expression has nothing to warm up.
 */
@NullMarked
package dev.tensite.cpu.pipeline;

import org.jspecify.annotations.NullMarked;
