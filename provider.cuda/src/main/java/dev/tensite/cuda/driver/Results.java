package dev.tensite.cuda.driver;

import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import java.util.Set;
import jcuda.driver.CUresult;

/** What the driver's result codes mean for a site. The numbers are those of {@code cuda.h}; JCuda lacks the newest. */
final class Results {
    /**
     * After these the context is unusable, and only a new process cures it: faults in kernels (700 to 721), hardware
     * errors (214, 220, 226, 911), a driver or MPS server that went away (4, 810), and the unknown (999).
     */
    private static final Set<Integer> STICKY =
            Set.of(4, 214, 220, 226, 700, 702, 709, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911, 999);

    /** No context can be had now: another process has the device, or a licence, a daemon or MPS is missing. */
    private static final Set<Integer> UNAVAILABLE = Set.of(46, 101, 102, 802, 805, 806, 807, 808, 809);

    private Results() {}

    static String describe(String function, int result) {
        String name = CUresult.stringFor(result);
        return function + " returned " + (name.startsWith("CUDA_") ? name + ", " : "error ") + result;
    }

    static SiteException failure(String site, String function, int result) {
        String what = "site \"" + site + "\": " + describe(function, result);
        if (STICKY.contains(result)) {
            return new DeviceLostException(what + "; only a new process can use the GPU again", true);
        }
        if (UNAVAILABLE.contains(result)) {
            return new DeviceLostException(
                    what + "; see in nvidia-smi whether another process holds the GPU, then run cleardeopts", false);
        }
        if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            return new SiteOutOfMemoryException(what + "; use smaller inputs, or close other models on this GPU");
        }
        return new SiteException(what);
    }
}
