package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import dev.tensite.emulator.memory.DeviceFault;
import dev.tensite.emulator.memory.Region;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies and fills, timed as NVIDIA's "API synchronization behavior" allows. Pinned memory is read and written when the
 * stream gets there. Pageable memory is read at once, but reaches the device no sooner, even in a "synchronous" copy.
 */
final class CopyCalls {
    private CopyCalls() {}

    static void upload(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        boolean pinned = pinned(context, call.longAt(1), call.longAt(2)) != null;
        if (!pinned) {
            awaitLegacyStream(driver, context);
        }
        queueUpload(driver, call, context, context.legacyStream);
        if (pinned) {
            awaitLegacyStream(driver, context);
        }
    }

    static void uploadAsync(Driver driver, Call call) {
        Context context = driver.current(call);
        queueUpload(driver, call, context, context.stream(call.longAt(3)));
    }

    static void download(Driver driver, Call call) {
        Context context = driver.currentOutsideCapture(call);
        queueDownload(driver, call, context, context.legacyStream);
        awaitLegacyStream(driver, context);
    }

    static void downloadAsync(Driver driver, Call call) {
        Context context = driver.current(call);
        WorkQueue stream = context.stream(call.longAt(3));
        boolean pageable = queueDownload(driver, call, context, stream);
        if (pageable) {
            driver.synchronise(context, List.of(stream.end()));
        }
    }

    static void copyAsync(Driver driver, Call call) {
        Context context = driver.current(call);
        long bytes = call.longAt(2);
        if (bytes != 0) {
            long to = checked(context, call.longAt(0), bytes);
            long from = checked(context, call.longAt(1), bytes);
            Refusal.unless(Math.abs(to - from) >= bytes, Result.INVALID_VALUE, "source and destination overlap");
            context.stream(call.longAt(3))
                    .submit(() -> find(context, to, bytes).copy(to, find(context, from, bytes), from, bytes));
        }
    }

    static void fillAsync(Driver driver, Call call, int width) {
        Context context = driver.current(call);
        long bytes = call.longAt(2) * width;
        if (bytes != 0) {
            long to = checked(context, call.longAt(0), bytes);
            long value = call.longAt(1);
            Refusal.unless(to % width == 0, Result.INVALID_VALUE, "the address is not aligned to " + width + " bytes");
            context.stream(call.longAt(3)).submit(() -> find(context, to, bytes).fill(to, bytes, width, value));
        }
    }

    private static void queueUpload(Driver driver, Call call, Context context, WorkQueue stream) {
        long bytes = call.longAt(2);
        if (bytes == 0) {
            return;
        }
        long to = checked(context, call.longAt(0), bytes);
        MemorySegment pinned = pinned(context, call.longAt(1), bytes);
        MemorySegment source = pinned != null
                ? pinned
                : MemorySegment.ofArray(pageable(call, 1, stream).toArray(ValueLayout.JAVA_BYTE));
        stream.submit(() -> {
            find(context, to, bytes).write(to, alive(source));
            driver.ledger.bytesUploaded += bytes;
        });
    }

    /** Tells whether the destination is pageable, in which case the caller must wait. */
    private static boolean queueDownload(Driver driver, Call call, Context context, WorkQueue stream) {
        long bytes = call.longAt(2);
        if (bytes == 0) {
            return false;
        }
        long from = checked(context, call.longAt(1), bytes);
        MemorySegment pinned = pinned(context, call.longAt(0), bytes);
        MemorySegment target = pinned != null ? pinned : pageable(call, 0, stream);
        stream.submit(() -> {
            find(context, from, bytes).read(from, alive(target));
            driver.ledger.bytesDownloaded += bytes;
        });
        return pinned == null;
    }

    private static void awaitLegacyStream(Driver driver, Context context) {
        driver.synchronise(context, List.of(context.legacyStream.end()));
    }

    private static MemorySegment pageable(Call call, int index, WorkQueue stream) {
        if (stream.capture != null) {
            throw stream.capture.invalidate(
                    Result.STREAM_CAPTURE_UNSUPPORTED, "a captured copy needs pinned host memory");
        }
        return call.memoryAt(index, call.longAt(2));
    }

    private static @Nullable MemorySegment pinned(Context context, long address, long bytes) {
        Map.Entry<Long, MemoryCalls.Pinned> block = context.pinned.floorEntry(address);
        if (block == null
                || address - block.getKey() >= block.getValue().memory().byteSize()) {
            return null;
        }
        MemorySegment rest = block.getValue().memory().asSlice(address - block.getKey());
        Refusal.unless(
                bytes <= rest.byteSize(), Result.INVALID_VALUE, "the copy runs past the end of its pinned memory");
        return rest.asSlice(0, bytes);
    }

    private static long checked(Context context, long address, long bytes) {
        try {
            context.memory.find(address, bytes);
            return address;
        } catch (DeviceFault fault) {
            throw new Refusal(Result.INVALID_VALUE, Objects.requireNonNull(fault.getMessage()));
        }
    }

    /** Looks a range up again when its work runs, by which time it may have been freed. */
    private static Region find(Context context, long address, long bytes) {
        try {
            return context.memory.find(address, bytes);
        } catch (DeviceFault fault) {
            throw fault.at("a queued copy or fill");
        }
    }

    private static MemorySegment alive(MemorySegment host) {
        if (!host.scope().isAlive()) {
            throw new DeviceFault(DeviceFault.Kind.ILLEGAL_ADDRESS, "the pinned memory of a queued copy was freed");
        }
        return host;
    }
}
