package dev.tensite.cuda.plan;

import dev.tensite.BadRequestException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/**
 * Launches that run in order on one stream. A run owns an <em>arena</em> of device memory, laid out as inputs, status,
 * outputs and scratch, so that it needs one copy each way:
 *
 * <ol>
 *   <li>upload the bytes from 0 to {@link #uploadEnd()}: the inputs, and zeros for the status;
 *   <li>launch everything;
 *   <li>download the bytes from {@link #statusOffset()} to {@link #downloadEnd()}, and {@link #check} the status.
 * </ol>
 *
 * Slots start at multiples of 16 bytes. No kernel reads or writes the gaps between them, and none writes to an input.
 * The arena and each weight must start at a multiple of {@link #ALIGNMENT}.
 *
 * @param spares kernels that the model launches at other extents. Loading them with this plan's own kernels means that a
 *     new sequence length compiles nothing.
 */
public record Plan(
        List<Slot> inputs,
        long statusOffset,
        List<Slot> outputs,
        long arenaBytes,
        List<Weight> weights,
        List<Launch> launches,
        List<Kernel> spares,
        List<IndexCheck> checks) {
    public static final int ALIGNMENT = 256;

    /** The status is the 32-bit number of the check that failed, counted from 1, and at byte 8 the 64-bit index. */
    public static final int STATUS_BYTES = 16;

    public long uploadEnd() {
        return statusOffset + STATUS_BYTES;
    }

    public long downloadEnd() {
        return outputs.isEmpty()
                ? uploadEnd()
                : outputs.getLast().offset() + outputs.getLast().type().byteSize();
    }

    /**
     * Reads the status that a run left. A kernel that meets a bad index records it and goes on within bounds, since a
     * trap would cost the whole context.
     *
     * @throws BadRequestException if an index was out of range
     */
    public void check(MemorySegment status) {
        int failed = status.get(ValueLayout.JAVA_INT_UNALIGNED, 0);
        if (failed != 0) {
            throw checks.get(failed - 1).failure(status.get(ValueLayout.JAVA_LONG_UNALIGNED, 8));
        }
    }
}
