package dev.tensite.formats.fuzz;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.formats.onnx.OnnxFormat;
import dev.tensite.formats.tensor.TensorFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Jazzer's entry point, which {@code formats/fuzz} runs. Anything that a reader throws but a typed error is a finding. */
public final class FuzzTarget {
    private static final OnnxFormat ONNX = new OnnxFormat();

    /** Each input is written here, and the extension chooses the reader. */
    private static final Path SCRATCH = Path.of(System.getProperty("fuzz.file", "input.onnx"));

    private FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        failures(SCRATCH, bytes);
    }

    /** Returns the typed errors with which the bytes are refused. */
    static List<TensiteException> failures(Path file, byte[] bytes) {
        List<TensiteException> failures = new ArrayList<>();
        if (file.toString().endsWith(".onnx")) {
            // A model that comes as bytes has no folder, so no input can make the reader open a file.
            try (Arena arena = Arena.ofConfined()) {
                ModelSource source = ModelSource.of(bytes, arena);
                attempt(() -> ONNX.inspect(source), failures);
                attempt(() -> ONNX.read(source, new WeightScope("fuzz")), failures);
            }
        } else {
            try {
                Files.write(file, bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            attempt(() -> TensorFiles.read(file), failures);
        }
        return failures;
    }

    private static void attempt(Runnable reading, List<TensiteException> failures) {
        try {
            reading.run();
        } catch (BadRequestException | UnsupportedException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                // Inputs are small, so a reader that ran out of heap or stack believed a size that it had not checked.
                if (cause instanceof VirtualMachineError) {
                    throw new AssertionError("a typed error hides " + cause, e);
                }
            }
            failures.add(e);
        }
    }
}
