package dev.tensite.emulator.library;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;

/**
 * A connection from the process's {@code libcuda.so.1} to a Java function. The dynamic loader prefers a library that is
 * already loaded to any on disk, so JCuda's natives bind to this one. It stays loaded for good, as they do.
 */
@SuppressWarnings("restricted") // Loading a library and being called from it is this class's job.
public final class Library implements AutoCloseable {
    private static final String SONAME = "libcuda.so.1";
    private static final String HANDLER = "tensiteEmulatorHandler";

    private final List<String> functions;
    private final ToIntFunction<Call> handler;
    private final MemorySegment slot;
    private final long stub;

    /**
     * @param handler gives each call's result code; it must not throw, since that would end the process
     * @throws IllegalStateException if another handler is connected, or the real driver is loaded
     */
    public Library(ToIntFunction<Call> handler) {
        if (!"Linux".equals(System.getProperty("os.name")) || !"amd64".equals(System.getProperty("os.arch"))) {
            throw new IllegalStateException("the CUDA driver emulator runs only on Linux for x86-64");
        }
        this.handler = handler;
        List<String> symbols = symbols();
        functions = symbols.stream()
                .map(symbol -> symbol.replaceFirst("_v\\d$", ""))
                .toList();
        slot = load(symbols);
        stub = upcall();
        if (!ValueLayout.JAVA_LONG.varHandle().compareAndSet(slot, 0L, 0L, stub)) {
            throw new IllegalStateException("another emulator is running in this process; close it first");
        }
    }

    /** Every symbol that JCuda's natives import. Calling one that is not defined would end the process. */
    public static List<String> symbols() {
        try (InputStream list = Library.class.getResourceAsStream("symbols.txt")) {
            return new String(Objects.requireNonNull(list).readAllBytes(), StandardCharsets.US_ASCII)
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        boolean _ = ValueLayout.JAVA_LONG.varHandle().compareAndSet(slot, 0L, stub, 0L);
    }

    private static MemorySegment load(List<String> symbols) {
        try {
            Path file = Files.createTempFile("tensite-emulator", ".so");
            // The first library of this name wins, so a copy that comes second can go at once.
            try (Arena copy = Arena.ofConfined()) {
                Files.write(file, Elf.write(SONAME, symbols, HANDLER));
                SymbolLookup.libraryLookup(file, copy);
                return SymbolLookup.libraryLookup(SONAME, Arena.global())
                        .find(HANDLER)
                        .orElseThrow(
                                () -> new IllegalStateException(
                                        "the real CUDA driver is already loaded; start the emulator before the first use of CUDA"))
                        .reinterpret(Long.BYTES);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write the stand-in " + SONAME, e);
        }
    }

    /** The stub is never freed, because a thread may still be inside it when the connection closes. */
    private long upcall() {
        var signature = FunctionDescriptor.of(
                ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT);
        try {
            MethodHandle target = MethodHandles.lookup().bind(this, "dispatch", signature.toMethodType());
            return Linker.nativeLinker()
                    .upcallStub(target, signature, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    int dispatch(int function, long frame, int thread) {
        return handler.applyAsInt(new Call(functions.get(function), frame, thread));
    }
}
