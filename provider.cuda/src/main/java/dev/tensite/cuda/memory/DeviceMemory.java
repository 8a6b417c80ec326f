package dev.tensite.cuda.memory;

import dev.tensite.cuda.driver.Context;
import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.site.SiteOutOfMemoryException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** All the device memory that one site allocates, kept within its limit. */
public final class DeviceMemory {
    private final Context context;
    private final LongSupplier limit;
    private final AtomicLong used = new AtomicLong();

    public DeviceMemory(Context context, LongSupplier limit) {
        this.context = context;
        this.limit = limit;
    }

    /** Throws unless so many bytes would fit if the site held nothing else. */
    public void requirePossible(long bytes) {
        if (bytes > limit.getAsLong()) {
            throw refusal(bytes, 0);
        }
    }

    public DeviceBlock allocate(long bytes) {
        long total = used.addAndGet(bytes);
        try {
            if (total > limit.getAsLong()) {
                throw refusal(bytes, total - bytes);
            }
            return DeviceBlock.allocate(context, bytes);
        } catch (RuntimeException | Error e) {
            used.addAndGet(-bytes);
            throw e;
        }
    }

    private SiteOutOfMemoryException refusal(long bytes, long held) {
        String beside = held == 0 ? "" : " beside the " + held + " that it holds";
        return new SiteOutOfMemoryException("site \"" + context.site() + "\" needs " + bytes + " bytes of device memory"
                + beside + ", and may use " + limit.getAsLong() + "; use smaller inputs, or raise cuda_memory_mb if it"
                + " is set");
    }

    public void free(DeviceBlock block) {
        block.close();
        used.addAndGet(-block.bytes());
    }
}
