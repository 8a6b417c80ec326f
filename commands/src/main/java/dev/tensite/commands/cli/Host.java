package dev.tensite.commands.cli;

import dev.tensite.TensorRuntime;
import dev.tensite.core.model.ModelFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** What the commands need of the framework around them. */
record Host(TensorRuntime runtime, ModelFormat format, Consumer<List<Path>> installer, String version) {}
