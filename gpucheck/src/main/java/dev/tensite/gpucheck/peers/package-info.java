/** What the host offers besides Tensite: the driver itself, cuBLAS and PyTorch. */
@NullMarked
package dev.tensite.gpucheck.peers;

import org.jspecify.annotations.NullMarked;
