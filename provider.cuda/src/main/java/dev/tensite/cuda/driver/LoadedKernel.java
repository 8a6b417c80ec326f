package dev.tensite.cuda.driver;

import dev.tensite.site.AssemblyFailedException;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import jcuda.driver.CUfunction;
import jcuda.driver.CUjit_option;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** A PTX module that the driver has compiled for the device, and its one entry. */
public final class LoadedKernel implements AutoCloseable {
    private static final int LOG_BYTES = 8192;

    private final Context context;
    private final CUmodule module;
    private final CUfunction function = new CUfunction();

    private LoadedKernel(Context context, CUmodule module) {
        this.context = context;
        this.module = module;
    }

    /**
     * Compiles and loads a module.
     *
     * @throws AssemblyFailedException with the compiler's log, if the driver refuses the text
     */
    public static LoadedKernel load(Context context, String name, String ptx) {
        LoadedKernel kernel = new LoadedKernel(context, compile(context, name, ptx));
        try {
            // A driver that loads lazily loads the code here, so no capture will have to.
            context.callExclusively(
                    "cuModuleGetFunction", () -> JCudaDriver.cuModuleGetFunction(kernel.function, kernel.module, name));
            return kernel;
        } catch (RuntimeException e) {
            kernel.close();
            throw e;
        }
    }

    private static CUmodule compile(Context context, String name, String ptx) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment log = arena.allocate(LOG_BYTES + 1);
            int[] options = {CUjit_option.CU_JIT_ERROR_LOG_BUFFER, CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
            // A number stands in the table in place of a pointer.
            Address values = new Address(arena.allocateFrom(ValueLayout.JAVA_LONG, log.address(), LOG_BYTES));
            Address text = new Address(arena.allocateFrom(ptx));
            CUmodule module = new CUmodule();
            int result = context.exclusively(() -> context.attempt(
                    () -> JCudaDriver.cuModuleLoadDataEx(module, text, options.length, options, values)));
            if (result == CUresult.CUDA_SUCCESS) {
                return module;
            }
            SiteException failure = context.failure("cuModuleLoadDataEx", result);
            if (failure instanceof DeviceLostException || failure instanceof SiteOutOfMemoryException) {
                throw failure;
            }
            String lines = log.getString(0, StandardCharsets.UTF_8).strip();
            throw new AssemblyFailedException(failure.getMessage() + " for kernel " + name + remedy(result)
                    + (lines.isEmpty() ? "" : ":\n" + lines));
        }
    }

    private static String remedy(int result) {
        return switch (result) {
            case CUresult.CUDA_ERROR_JIT_COMPILER_NOT_FOUND -> "; install the driver's libnvidia-ptxjitcompiler";
            case CUresult.CUDA_ERROR_JIT_COMPILATION_DISABLED -> "; unset CUDA_DISABLE_PTX_JIT";
            default -> "";
        };
    }

    CUfunction function() {
        return function;
    }

    /** No pending work and no graph may use the kernel. */
    @Override
    public void close() {
        context.freeExclusively("cuModuleUnload", () -> JCudaDriver.cuModuleUnload(module));
    }
}
