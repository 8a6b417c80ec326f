package dev.tensite.formats.tensor;

import dev.tensite.BadRequestException;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.formats.tensor.SafetensorsHeader.Slot;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;

/** The safetensors format: the length of the header, the header, and then elements without gaps. */
final class Safetensors {
    private static final int MAX_HEADER_BYTES = 16 << 20;

    private Safetensors() {}

    static SequencedMap<String, Tensor> read(Path file, HeapBudget budget) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            long headerBytes = RawElements.readLength(in, Long.BYTES);
            long rest = Files.size(file) - Long.BYTES;
            if (headerBytes < 0 || headerBytes > rest) {
                throw new BadRequestException("it claims a header of " + Long.toUnsignedString(headerBytes)
                        + " bytes but has only " + rest + ", so it is truncated or no safetensors file");
            }
            if (headerBytes > MAX_HEADER_BYTES) {
                throw new LimitExceededException("its header is above the limit of " + MAX_HEADER_BYTES + " bytes");
            }
            List<Slot> listed =
                    SafetensorsHeader.parse(new String(in.readNBytes((int) headerBytes), StandardCharsets.UTF_8));
            List<Slot> stored = listed.stream()
                    .sorted(Comparator.comparingLong(Slot::start).thenComparingLong(Slot::end))
                    .toList();
            checkCovers(stored, rest - headerBytes);
            budget.reserve(rest - headerBytes);
            Map<String, Tensor> byName = new HashMap<>();
            for (Slot slot : stored) {
                byName.put(slot.name(), RawElements.read(in, slot.type(), ByteOrder.LITTLE_ENDIAN));
            }
            SequencedMap<String, Tensor> tensors = new LinkedHashMap<>();
            listed.forEach(slot -> tensors.put(slot.name(), Objects.requireNonNull(byName.get(slot.name()))));
            return tensors;
        }
    }

    /** The header keeps the given order. Wider elements are stored first, which aligns every tensor for mapping. */
    static void write(SequencedMap<String, Tensor> tensors, OutputStream out) throws IOException {
        List<Map.Entry<String, Tensor>> stored = new ArrayList<>(tensors.entrySet());
        stored.sort(
                Comparator.comparingInt(named -> -named.getValue().elementType().byteSize()));
        Map<String, Slot> slots = new HashMap<>();
        long end = 0;
        for (Map.Entry<String, Tensor> named : stored) {
            Slot slot = new Slot(named.getKey(), named.getValue().type(), end);
            slots.put(slot.name(), slot);
            end = slot.end();
        }
        List<Slot> listed = tensors.keySet().stream()
                .map(name -> Objects.requireNonNull(slots.get(name)))
                .toList();
        byte[] header = SafetensorsHeader.format(listed).getBytes(StandardCharsets.UTF_8);
        int padding = Math.floorMod(-header.length, Long.BYTES);
        RawElements.writeLength((long) header.length + padding, Long.BYTES, out);
        out.write(header);
        out.write(" ".repeat(padding).getBytes(StandardCharsets.UTF_8));
        for (Map.Entry<String, Tensor> named : stored) {
            RawElements.write(named.getValue(), out);
        }
    }

    private static void checkCovers(List<Slot> stored, long dataBytes) {
        long end = 0;
        for (Slot slot : stored) {
            if (slot.start() != end) {
                throw new BadRequestException("tensor " + Excerpt.of(slot.name()) + " starts at byte " + slot.start()
                        + " but those before it end at " + end + "; data_offsets may not overlap or leave gaps");
            }
            end = slot.end();
        }
        if (end != dataBytes) {
            throw new BadRequestException("its header describes " + end + " bytes of elements but " + dataBytes
                    + " follow, so it is truncated or damaged; save or download it again");
        }
    }
}
