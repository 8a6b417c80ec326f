package dev.tensite.bench.targets;

import dev.tensite.Tensor;
import dev.tensite.commands.cases.Tolerance;
import java.nio.file.Path;
import java.util.Map;

/** A model with one set of inputs, and how closely two runtimes' outputs must agree. */
record Job(String name, Path model, Map<String, Tensor> inputs, Tolerance tolerance) {}
