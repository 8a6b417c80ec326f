package dev.tensite.server.limits;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;

/** Bytes in memory that are paid for as they come, so that a length which a client only claims costs nothing. */
public final class Spool extends OutputStream {
    private static final int SMALLEST_CHUNK = 4 << 10;

    /** Below the size from which G1 gives an array regions of its own. */
    private static final int LARGEST_CHUNK = 256 << 10;

    private final LongConsumer pay;
    private final List<byte[]> chunks = new ArrayList<>();
    private int room;
    private long size;

    /** Creates a spool that tells {@code pay} of each allocation beforehand. */
    public Spool(LongConsumer pay) {
        this.pay = pay;
    }

    public long size() {
        return size;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (room == 0) {
                int chunk = Math.clamp(size, SMALLEST_CHUNK, LARGEST_CHUNK);
                pay.accept(chunk);
                chunks.add(new byte[chunk]);
                room = chunk;
            }
            byte[] last = chunks.getLast();
            int count = Math.min(room, length - done);
            System.arraycopy(bytes, offset + done, last, last.length - room, count);
            room -= count;
            size += count;
            done += count;
        }
    }

    /** Reads from the start. */
    public InputStream open() {
        List<InputStream> parts = new ArrayList<>();
        for (int i = 0; i < chunks.size(); i++) {
            byte[] chunk = chunks.get(i);
            parts.add(new ByteArrayInputStream(chunk, 0, chunk.length - (i == chunks.size() - 1 ? room : 0)));
        }
        return new SequenceInputStream(Collections.enumeration(parts));
    }
}
