package dev.tensite.cuda.driver;

import java.util.Objects;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/** One allocation of device memory. The driver aligns it to at least 256 bytes. */
public final class DeviceBlock implements AutoCloseable {
    /** Kernel arguments need the address as a number, which JCuda shows only to subclasses. */
    private static final class Start extends CUdeviceptr {
        long address() {
            return getNativePointer();
        }
    }

    private final Context context;
    private final Start start;
    private final long bytes;

    private DeviceBlock(Context context, Start start, long bytes) {
        this.context = context;
        this.start = start;
        this.bytes = bytes;
    }

    public static DeviceBlock allocate(Context context, long bytes) {
        Start start = new Start();
        context.callExclusively("cuMemAlloc", () -> JCudaDriver.cuMemAlloc(start, bytes));
        return new DeviceBlock(context, start, bytes);
    }

    public long address() {
        return start.address();
    }

    public long bytes() {
        return bytes;
    }

    CUdeviceptr at(long offset, long length) {
        return start.withByteOffset(Objects.checkFromIndexSize(offset, length, bytes));
    }

    /** No work that uses the block may be pending. */
    @Override
    public void close() {
        context.freeExclusively("cuMemFree", () -> JCudaDriver.cuMemFree(start));
    }
}
