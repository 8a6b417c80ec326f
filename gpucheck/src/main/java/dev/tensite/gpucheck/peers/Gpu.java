package dev.tensite.gpucheck.peers;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * The first GPU's primary context, which the site shares, reached without the site's code. Holding it also keeps the
 * driver from cleaning up after a site that leaks. Use it from the platform thread that made it.
 */
public final class Gpu implements AutoCloseable {
    private static final int OUT_OF_MEMORY = 2;
    private static final long SMALLEST_HOARDED = 256;

    private final NativeLibrary driver =
            NativeLibrary.open("libcuda.so.1").orElseThrow(() -> new IllegalStateException("there is no libcuda.so.1"));
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment first = arena.allocate(ValueLayout.JAVA_LONG);
    private final MemorySegment second = arena.allocate(ValueLayout.JAVA_LONG);
    private final List<Long> allocations = new ArrayList<>();

    public Gpu() {
        driver.call("cuInit", 0);
        driver.call("cuDevicePrimaryCtxRetain", first, 0);
        driver.call("cuCtxPushCurrent_v2", first.get(ValueLayout.JAVA_LONG, 0));
    }

    public long freeBytes() {
        driver.call("cuMemGetInfo_v2", first, second);
        return first.get(ValueLayout.JAVA_LONG, 0);
    }

    /** Allocates until the driver refuses even a small block, and gives the bytes taken. */
    public long hoard() {
        long taken = 0;
        for (long size = Long.highestOneBit(freeBytes()); size >= SMALLEST_HOARDED; ) {
            int status = driver.status("cuMemAlloc_v2", first, size);
            if (status == 0) {
                allocations.add(first.get(ValueLayout.JAVA_LONG, 0));
                taken += size;
            } else if (status == OUT_OF_MEMORY) {
                size /= 2;
            } else {
                throw new IllegalStateException("cuMemAlloc failed with status " + status);
            }
        }
        return taken;
    }

    public void freeAll() {
        while (!allocations.isEmpty()) {
            driver.call("cuMemFree_v2", allocations.removeLast());
        }
    }

    /** Frees what was allocated here, and lets go of the context. */
    @Override
    public void close() {
        try (arena) {
            freeAll();
            driver.call("cuCtxPopCurrent_v2", first);
            driver.call("cuDevicePrimaryCtxRelease_v2", 0);
        }
    }

    long allocate(long bytes) {
        driver.call("cuMemAlloc_v2", first, bytes);
        allocations.add(first.get(ValueLayout.JAVA_LONG, 0));
        return allocations.getLast();
    }

    long upload(Tensor tensor) {
        MemorySegment host = arena.allocate(tensor.type().byteSize());
        tensor.copyTo(host);
        long address = allocate(host.byteSize());
        driver.call("cuMemcpyHtoD_v2", address, host, host.byteSize());
        return address;
    }

    Tensor download(long address, TensorType type) {
        MemorySegment host = arena.allocate(type.byteSize());
        driver.call("cuMemcpyDtoH_v2", host, address, host.byteSize());
        return Tensor.copyOf(type, host);
    }

    void synchronise() {
        driver.call("cuCtxSynchronize");
    }
}
