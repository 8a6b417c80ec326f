package dev.tensite.bench.targets;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An OpenBLAS library with 32-bit indices, loaded into this process for good. */
@SuppressWarnings("restricted") // Calling native code is the purpose.
final class OpenBlas {
    private static final int ROW_MAJOR = 101;
    private static final int NOT_TRANSPOSED = 111;
    private static final int CACHE_LINE = 64;

    private static final FunctionDescriptor SGEMM = FunctionDescriptor.ofVoid(
            JAVA_INT, // layout
            JAVA_INT, // whether A is transposed
            JAVA_INT, // whether B is transposed
            JAVA_INT, // rows
            JAVA_INT, // columns
            JAVA_INT, // depth
            JAVA_FLOAT, // alpha
            ADDRESS, // A
            JAVA_INT, // its stride
            ADDRESS, // B
            JAVA_INT, // its stride
            JAVA_FLOAT, // beta
            ADDRESS, // C
            JAVA_INT); // its stride

    private final SymbolLookup library;

    /** Loads a library by its path, or by a name that the system's loader knows. */
    OpenBlas(String file) {
        try {
            library = SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException failure) {
            throw new BadRequestException(
                    "cannot load " + file + "; give --openblas the path of libopenblas.so.0", failure);
        }
    }

    /** The version and build options, and the kernels that it chose for this processor. */
    String describe() {
        return text("openblas_get_config") + ", using its " + text("openblas_get_corename") + " kernels";
    }

    void setThreads(int threads) {
        call(function("openblas_set_num_threads", FunctionDescriptor.ofVoid(JAVA_INT)), threads);
    }

    /** Copies the operands to aligned native memory once, beside room for the result. */
    Product bind(Tensor left, Tensor right) {
        return new Product(function("cblas_sgemm", SGEMM), left, right);
    }

    private String text(String name) {
        MemorySegment text = (MemorySegment) call(function(name, FunctionDescriptor.of(ADDRESS)));
        return Objects.requireNonNull(text).reinterpret(Long.MAX_VALUE).getString(0);
    }

    private MethodHandle function(String name, FunctionDescriptor type) {
        MemorySegment address = library.find(name)
                .orElseThrow(() -> new BadRequestException("--openblas is not OpenBLAS: it has no " + name));
        return Linker.nativeLinker().downcallHandle(address, type);
    }

    private static @Nullable Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable failure) {
            throw new TensiteException("OpenBLAS failed: " + failure, failure);
        }
    }

    /** One product, which allocates nothing when it runs. */
    static final class Product implements Runnable, AutoCloseable {
        private final Arena arena = Arena.ofConfined();
        private final TensorType type;
        private final MemorySegment result;
        private final MethodHandle bound;

        private Product(MethodHandle sgemm, Tensor left, Tensor right) {
            int rows = left.type().extent(0);
            int depth = left.type().extent(1);
            int columns = right.type().extent(1);
            type = TensorType.of(ElementType.FLOAT32, rows, columns);
            result = arena.allocate(type.byteSize(), CACHE_LINE);
            MethodHandle plain = MethodHandles.insertArguments(
                    sgemm, 0, ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, rows, columns, depth);
            bound = MethodHandles.insertArguments(
                    plain, 0, 1f, copy(left), depth, copy(right), columns, 0f, result, columns);
        }

        private MemorySegment copy(Tensor operand) {
            MemorySegment copy = arena.allocate(operand.type().byteSize(), CACHE_LINE);
            operand.copyTo(copy);
            return copy;
        }

        @Override
        public void run() {
            call(bound);
        }

        Tensor result() {
            return Tensor.copyOf(type, result);
        }

        @Override
        public void close() {
            arena.close();
        }
    }
}
