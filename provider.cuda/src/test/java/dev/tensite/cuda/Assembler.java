package dev.tensite.cuda;

import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCompile;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCreate;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerDestroy;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetErrorLog;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetErrorLogSize;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetInfoLog;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetInfoLogSize;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import jcuda.nvptxcompiler.nvPTXCompilerHandle;

/** NVIDIA's PTX assembler, which JCuda's natives contain and which needs no driver. */
final class Assembler {
    private Assembler() {}

    /** The errors include warnings, and the remarks give registers and spills if the options ask for them. */
    record Log(int status, String errors, String remarks) {}

    static Log assemble(String ptx, String... options) {
        nvPTXCompilerHandle compiler = new nvPTXCompilerHandle();
        byte[] text = (ptx + '\0').getBytes(StandardCharsets.US_ASCII);
        assertThat(nvPTXCompilerCreate(compiler, text.length - 1, text)).isZero();
        try {
            int status = nvPTXCompilerCompile(compiler, options.length, options);
            return new Log(
                    status,
                    read(
                            size -> nvPTXCompilerGetErrorLogSize(compiler, size),
                            log -> nvPTXCompilerGetErrorLog(compiler, log)),
                    read(
                            size -> nvPTXCompilerGetInfoLogSize(compiler, size),
                            log -> nvPTXCompilerGetInfoLog(compiler, log)));
        } finally {
            nvPTXCompilerDestroy(compiler);
        }
    }

    private static String read(Consumer<long[]> measure, Consumer<byte[]> fill) {
        long[] size = new long[1];
        measure.accept(size);
        byte[] log = new byte[(int) size[0] + 1];
        fill.accept(log);
        return new String(log, 0, (int) size[0], StandardCharsets.US_ASCII);
    }
}
