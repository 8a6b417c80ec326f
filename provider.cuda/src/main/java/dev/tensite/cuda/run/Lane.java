package dev.tensite.cuda.run;

import dev.tensite.cuda.driver.Context;
import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.cuda.driver.PinnedBlock;
import dev.tensite.cuda.driver.WorkStream;
import dev.tensite.site.SiteException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A stream with the pinned memory that its copies pass through. One call has it at a time. */
final class Lane implements AutoCloseable {
    private static final int SMALLEST_STAGING = 1 << 16;

    /** Bytes on the host, and where they belong in a block on the device. */
    record Piece(MemorySegment host, long offset) {
        long end() {
            return offset + host.byteSize();
        }
    }

    private final Context context;
    private final WorkStream stream;
    private final int maxStaging;
    private final BooleanSupplier hopeless;
    private @Nullable PinnedBlock staging;

    /** @param maxStaging a power of two; longer copies go in parts */
    Lane(Context context, int maxStaging, BooleanSupplier hopeless) {
        this.context = context;
        this.stream = WorkStream.create(context);
        this.maxStaging = maxStaging;
        this.hopeless = hopeless;
    }

    WorkStream stream() {
        return stream;
    }

    /** Makes room for copies of a length beforehand, since making it later would have to wait for the stream. */
    PinnedBlock reserve(long bytes, Traffic traffic) {
        long wanted =
                Math.clamp(Long.highestOneBit(bytes - 1) << 1, Math.min(SMALLEST_STAGING, maxStaging), maxStaging);
        PinnedBlock block = staging;
        if (block == null || block.memory().byteSize() < wanted) {
            settle(traffic);
            freeStaging();
            block = PinnedBlock.allocate(context, (int) wanted);
            staging = block;
        }
        return block;
    }

    /**
     * Queues a copy of pieces, which are in order, and of whatever lies between them. No earlier copy may be pending,
     * and the last part of this one is when this returns.
     */
    void upload(List<Piece> pieces, DeviceBlock target, Traffic traffic) {
        long start = pieces.getFirst().offset();
        long end = pieces.getLast().end();
        PinnedBlock block = reserve(end - start, traffic);
        long step = block.memory().byteSize();
        for (long from = start; from < end; from += step) {
            if (from > start) {
                settle(traffic);
            }
            Piece part = new Piece(block.memory().asSlice(0, Math.min(step, end - from)), from);
            pieces.forEach(piece -> copyOverlap(piece, part));
            stream.upload(block, target, from, part.host().byteSize());
            traffic.uploaded(part.host().byteSize());
        }
    }

    /** Fills pieces, which are in order, once all that is queued has been done. */
    void download(DeviceBlock source, List<Piece> pieces, Traffic traffic) {
        long start = pieces.getFirst().offset();
        long end = pieces.getLast().end();
        PinnedBlock block = reserve(end - start, traffic);
        long step = block.memory().byteSize();
        for (long from = start; from < end; from += step) {
            Piece part = new Piece(block.memory().asSlice(0, Math.min(step, end - from)), from);
            stream.download(source, from, part.host().byteSize(), block);
            settle(traffic);
            pieces.forEach(piece -> copyOverlap(part, piece));
            traffic.downloaded(part.host().byteSize());
        }
    }

    private static void copyOverlap(Piece source, Piece target) {
        long start = Math.max(source.offset(), target.offset());
        long bytes = Math.min(source.end(), target.end()) - start;
        if (bytes > 0) {
            MemorySegment.copy(source.host(), start - source.offset(), target.host(), start - target.offset(), bytes);
        }
    }

    /** Waits for what is queued, if anything is. */
    void settle(Traffic traffic) {
        if (stream.isPending()) {
            stream.await(hopeless);
            traffic.synchronised();
        }
    }

    /** Waits for what a call that failed has left queued, since that still uses the call's memory. */
    void settleAfter(Throwable failure, Traffic traffic) {
        try {
            settle(traffic);
        } catch (SiteException e) {
            failure.addSuppressed(e);
        }
    }

    private void freeStaging() {
        PinnedBlock block = staging;
        staging = null;
        if (block != null) {
            block.close();
        }
    }

    @Override
    public void close() {
        freeStaging();
        stream.close();
    }
}
