/** The documents of the Open Inference Protocol and of Triton's binary tensor extension, apart from HTTP. */
@NullMarked
package dev.tensite.server.protocol;

import org.jspecify.annotations.NullMarked;
