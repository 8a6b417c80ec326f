package dev.tensite.gpucheck.peers;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.Optional;
import java.util.stream.Stream;

/** A library whose functions return a status, of which zero is success. */
@SuppressWarnings("restricted") // Calling into a library is this class's job.
record NativeLibrary(SymbolLookup symbols) {
    /** @param name a path, or a name for the dynamic loader to look for */
    static Optional<NativeLibrary> open(String name) {
        try {
            return Optional.of(new NativeLibrary(SymbolLookup.libraryLookup(name, Arena.global())));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** @param arguments each an {@code Integer}, a {@code Long} or a {@code MemorySegment} */
    int status(String function, Object... arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(argument -> switch (argument) {
                    case Integer _ -> ValueLayout.JAVA_INT;
                    case Long _ -> ValueLayout.JAVA_LONG;
                    default -> ValueLayout.ADDRESS;
                })
                .toArray(MemoryLayout[]::new);
        try {
            return (int) Linker.nativeLinker()
                    .downcallHandle(symbols.findOrThrow(function), FunctionDescriptor.of(ValueLayout.JAVA_INT, layouts))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + function + ": " + e, e);
        }
    }

    void call(String function, Object... arguments) {
        int status = status(function, arguments);
        if (status != 0) {
            throw new IllegalStateException(function + " failed with status " + status);
        }
    }
}
