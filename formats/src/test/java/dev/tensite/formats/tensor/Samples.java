package dev.tensite.formats.tensor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds files byte by byte, without the writers under test. */
final class Samples {
    private Samples() {}

    static byte[] npy(int version, String header, byte[] data) {
        ByteBuffer file = little(8 + (version == 1 ? 2 : 4) + header.length() + data.length);
        file.put("\223NUMPY".getBytes(ISO_8859_1)).putShort((short) version);
        if (version == 1) {
            file.putShort((short) header.length());
        } else {
            file.putInt(header.length());
        }
        return written(file.put(header.getBytes(ISO_8859_1)).put(data));
    }

    static byte[] npy(String description, String shape, byte... data) {
        return npy(1, "{'descr': " + description + ", 'fortran_order': False, 'shape': " + shape + ", }  \n", data);
    }

    static byte[] safetensors(String header, byte... data) {
        byte[] json = header.replace('\'', '"').getBytes(UTF_8);
        return written(little(8 + json.length + data.length)
                .putLong(json.length)
                .put(json)
                .put(data));
    }

    static byte[] zip(int method, String name, byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            ZipEntry entry = new ZipEntry(name);
            entry.setMethod(method);
            entry.setSize(content.length);
            entry.setCrc(checksum(content));
            zip.putNextEntry(entry);
            zip.write(content);
        }
        return bytes.toByteArray();
    }

    /** An archive of one stored entry, a.npy, whose sizes are given only in the ZIP64 fields. */
    static byte[] zip64(byte[] content, long claimedSize) {
        byte[] name = "a.npy".getBytes(UTF_8);
        ByteBuffer shared = little(26).putShort((short) 45).putInt(0).putInt(0).putInt((int) checksum(content));
        shared.putInt(-1).putInt(-1).putShort((short) name.length).putShort((short) 20);
        ByteBuffer sizes = little(20).putShort((short) 1).putShort((short) 16);
        sizes.putLong(claimedSize).putLong(claimedSize);
        ByteBuffer file = little(256 + content.length);
        file.putInt(0x04034B50)
                .put(written(shared))
                .put(name)
                .put(written(sizes))
                .put(content);
        int directory = file.position();
        file.putInt(0x02014B50).putShort((short) 45).put(written(shared)).put(new byte[14]);
        file.put(name).put(written(sizes));
        int end = file.position();
        file.putInt(0x06064B50)
                .putLong(44)
                .putShort((short) 45)
                .putShort((short) 45)
                .putLong(0);
        file.putLong(1).putLong(1).putLong(end - directory).putLong(directory);
        file.putInt(0x07064B50).putInt(0).putLong(end).putInt(1);
        file.putInt(0x06054B50).putInt(0).putInt(-1).putInt(-1).putInt(-1).putShort((short) 0);
        return written(file);
    }

    /** One tensor of each element type, and the odd shapes. */
    static SequencedMap<String, Tensor> everyType() {
        SequencedMap<String, Tensor> tensors = new LinkedHashMap<>();
        for (ElementType type : ElementType.values().reversed()) {
            tensors.put(
                    type.name(),
                    Tensor.of(new double[] {0, 1, -2.5, 100, 7, 0.125}, 2, 3).cast(type));
        }
        tensors.put("/scalar \u00e9\"", Tensor.scalar(3L));
        tensors.put("empty", Tensor.zeros(TensorType.of(ElementType.FLOAT32, 0, 4)));
        return tensors;
    }

    private static ByteBuffer little(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static byte[] written(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.position()];
        buffer.get(0, bytes);
        return bytes;
    }

    private static long checksum(byte[] content) {
        CRC32 crc = new CRC32();
        crc.update(content);
        return crc.getValue();
    }
}
