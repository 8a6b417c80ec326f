package dev.tensite.cuda.plan;

import dev.tensite.TensorType;

/** Where a dense row-major input or output lies in the arena. An empty tensor has no bytes there. */
public record Slot(TensorType type, long offset) {}
