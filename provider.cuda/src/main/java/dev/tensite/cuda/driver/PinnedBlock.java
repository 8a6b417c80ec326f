package dev.tensite.cuda.driver;

import java.lang.foreign.MemorySegment;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;

/** Host memory that the device copies from and to by itself, while the host goes on. */
public final class PinnedBlock implements AutoCloseable {
    private final Context context;
    private final Pointer start;
    private final MemorySegment memory;

    private PinnedBlock(Context context, Pointer start) {
        this.context = context;
        this.start = start;
        this.memory = MemorySegment.ofBuffer(start.getByteBuffer());
    }

    public static PinnedBlock allocate(Context context, int bytes) {
        Pointer start = new Pointer();
        context.callExclusively("cuMemHostAlloc", () -> JCudaDriver.cuMemHostAlloc(start, bytes, 0));
        return new PinnedBlock(context, start);
    }

    /** Must not be touched while a copy is pending, or after {@link #close}. */
    public MemorySegment memory() {
        return memory;
    }

    Pointer first(long bytes) {
        return new Address(memory.asSlice(0, bytes));
    }

    @Override
    public void close() {
        context.freeExclusively("cuMemFreeHost", () -> JCudaDriver.cuMemFreeHost(start));
    }
}
