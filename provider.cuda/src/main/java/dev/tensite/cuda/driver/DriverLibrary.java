package dev.tensite.cuda.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Looks for the driver's library without touching JCuda. Most machines have none, and there JCuda would take long to
 * fail, and then fail for good.
 */
public final class DriverLibrary {
    private static final String NAME = "libcuda.so.1";

    private DriverLibrary() {}

    /** The devices that this process can see; at least one. */
    public static List<Gpu> findGpus() throws NoGpuException {
        String system = System.getProperty("os.name", "");
        String architecture = System.getProperty("os.arch", "");
        if (!system.equals("Linux") || !architecture.equals("amd64")) {
            throw new NoGpuException(
                    "the CUDA site needs Linux on x86-64, and this is " + system + " on " + architecture);
        }
        load();
        try {
            return Driver.initialise();
        } catch (LinkageError e) {
            LoggerFactory.getLogger(DriverLibrary.class).debug("JCuda did not load", e);
            throw new NoGpuException("the NVIDIA driver is there, but JCuda's native library did not load; it needs"
                    + " libstdc++.so.6 and glibc, and a storage folder that is not mounted noexec");
        }
    }

    @SuppressWarnings("restricted")
    private static void load() throws NoGpuException {
        try {
            // For good: the driver cannot be unloaded safely.
            SymbolLookup _ = SymbolLookup.libraryLookup(NAME, Arena.global());
        } catch (IllegalArgumentException _) {
            throw new NoGpuException("no NVIDIA driver was found (" + NAME + "); install one of version 470 or newer"
                    + " or, in a container, start it with --gpus all");
        } catch (IllegalCallerException _) {
            throw new NoGpuException("this JVM denies native access; start it with --enable-native-access=ALL-UNNAMED");
        }
    }
}
