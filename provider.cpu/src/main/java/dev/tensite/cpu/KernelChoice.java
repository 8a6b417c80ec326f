package dev.tensite.cpu;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.simd.VectorKernels;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether this JVM can run vector kernels, and says why not. */
final class KernelChoice {
    private static final Logger LOG = LoggerFactory.getLogger(KernelChoice.class);

    private KernelChoice() {}

    static Kernels forThisJvm() {
        String obstacle = obstacle();
        if (obstacle != null) {
            LOG.warn("The cpu site runs on plain loops, which is several times slower: {}", obstacle);
            return Kernels.plain();
        }
        return Kernels.warming(new VectorKernels());
    }

    private static @Nullable String obstacle() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return "start Java with --add-modules jdk.incubator.vector";
        }
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return "it needs the module jdk.management to tell when vector code is compiled; add it to this Java image";
        }
        HotSpotDiagnosticMXBean options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        if (options == null) {
            return "vector kernels need a HotSpot JVM";
        }
        boolean stopsEarly = is(options, "TieredCompilation", "true") && !is(options, "TieredStopAtLevel", "4");
        if (stopsEarly || is(options, "UseCompiler", "false") || is(options, "CompilationMode", "quick-only")) {
            return "the optimising compiler is off; remove -XX:TieredStopAtLevel, -XX:CompilationMode or -Xint";
        }
        if (is(options, "UseFMA", "false") || is(options, "UseAVX", "1")) {
            return "the processor has no AVX2 with fused multiply-add, or a flag such as -XX:UseAVX turns that off";
        }
        return null;
    }

    private static boolean is(HotSpotDiagnosticMXBean options, String name, String value) {
        try {
            return options.getVMOption(name).getValue().equals(value);
        } catch (IllegalArgumentException e) {
            // Each architecture has its own options.
            return false;
        }
    }
}
