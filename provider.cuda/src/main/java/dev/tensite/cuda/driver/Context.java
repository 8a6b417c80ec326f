package dev.tensite.cuda.driver;

import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One site's hold on a GPU's primary context, which other generations and libraries in the process share. It is taken
 * at the first call, since it costs hundreds of megabytes of the device's memory.
 *
 * <p>The driver keeps the current context with the operating system's thread. So it is pushed and popped around each
 * single call: a virtual thread cannot change carriers in between, and the caller's own context is left as it was.
 */
public final class Context implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Context.class);

    private final String site;
    private final Gpu gpu;
    private final CUdevice device = new CUdevice();
    private final ReentrantLock captureLock = new ReentrantLock();
    private volatile @Nullable CUcontext retained;
    private volatile @Nullable String loss;
    private volatile boolean hung;
    private boolean closed;

    public Context(String site, Gpu gpu) {
        this.site = site;
        this.gpu = gpu;
    }

    public String site() {
        return site;
    }

    /** Why the device cannot be used until the process restarts, if it cannot. */
    public Optional<String> loss() {
        return Optional.ofNullable(loss);
    }

    /**
     * Runs work that must not overlap a capture, or that is one. Allocating, freeing and loading may synchronise the
     * whole context, which a stream that captures does not survive.
     */
    public <T> T exclusively(Supplier<T> work) {
        captureLock.lock();
        try {
            return work.get();
        } finally {
            captureLock.unlock();
        }
    }

    /** Makes one driver call, and throws unless it succeeds. */
    void call(String function, IntSupplier call) {
        check(function, attempt(call));
    }

    /** Makes one driver call that {@linkplain #exclusively must not overlap a capture}. */
    void callExclusively(String function, IntSupplier call) {
        check(function, exclusively(() -> attempt(call)));
    }

    /** Makes one driver call, and leaves its result to the caller. */
    int attempt(IntSupplier call) {
        String lost = loss;
        if (lost != null) {
            throw new DeviceLostException(lost, true);
        }
        CUcontext context = retained;
        CUcontext popped = new CUcontext();
        check("cuCtxPushCurrent", JCudaDriver.cuCtxPushCurrent(context != null ? context : retain()));
        try {
            return call.getAsInt();
        } finally {
            JCudaDriver.cuCtxPopCurrent(popped);
        }
    }

    void check(String function, int result) {
        if (result != CUresult.CUDA_SUCCESS) {
            throw failure(function, result);
        }
    }

    SiteException failure(String function, int result) {
        SiteException failure = Results.failure(site, function, result);
        if (failure instanceof DeviceLostException lost && lost.restartNeeded() && loss == null) {
            loss = lost.getMessage();
        }
        return failure;
    }

    /** Frees something, and never throws. What a lost context holds goes with the context. */
    void free(String function, IntSupplier call) {
        try {
            call(function, call);
        } catch (DeviceLostException e) {
            LOG.debug("Not freed, since the device is lost", e);
        } catch (SiteException e) {
            LOG.warn("Something on the GPU was not freed: {}", e.getMessage());
        }
    }

    /** As {@link #free}, for a call that must not overlap a capture. */
    void freeExclusively(String function, IntSupplier call) {
        captureLock.lock();
        try {
            free(function, call);
        } finally {
            captureLock.unlock();
        }
    }

    /** Gives up on a device whose work never ends. Nothing is freed afterwards, since freeing would wait for it. */
    DeviceLostException giveUp() {
        String cause = "site \"" + site + "\": work on the GPU never ended; only a new process can use it again";
        hung = true;
        loss = cause;
        return new DeviceLostException(cause, true);
    }

    private synchronized CUcontext retain() {
        if (closed) {
            throw new SiteException("site \"" + site + "\" is closed");
        }
        CUcontext context = retained;
        if (context == null) {
            context = new CUcontext();
            check("cuDeviceGet", JCudaDriver.cuDeviceGet(device, gpu.ordinal()));
            check("cuDevicePrimaryCtxRetain", JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
            retained = context;
        }
        return context;
    }

    /** Lets go of the context. No call may be under way. */
    @Override
    public synchronized void close() {
        closed = true;
        if (retained != null && !hung) {
            retained = null;
            int result = JCudaDriver.cuDevicePrimaryCtxRelease(device);
            if (result != CUresult.CUDA_SUCCESS) {
                LOG.debug("{}", Results.describe("cuDevicePrimaryCtxRelease", result));
            }
        }
    }
}
