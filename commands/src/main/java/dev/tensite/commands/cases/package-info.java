/** ONNX test-case folders: finding them, running them, and judging their outputs. */
@NullMarked
package dev.tensite.commands.cases;

import org.jspecify.annotations.NullMarked;
