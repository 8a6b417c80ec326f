package dev.tensite.formats.tensor;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.formats.onnx.file.Faults;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A ZIP archive with a .npy file for each tensor. */
final class Npz {
    private static final String SUFFIX = ".npy";

    /** Deflate spends at least two bits on each 258 bytes. */
    private static final int MAX_EXPANSION = 1032;

    private static final int MAX_NAME_BYTES = 60_000;

    /** A fixed time, so that equal tensors make equal files. */
    private static final LocalDateTime WRITTEN = LocalDateTime.of(1980, 2, 1, 0, 0);

    private Npz() {}

    static SequencedMap<String, Tensor> read(Path file, HeapBudget budget) throws IOException {
        SequencedMap<String, Tensor> tensors = new LinkedHashMap<>();
        long unclaimed = Files.size(file);
        try (ZipFile zip = new ZipFile(file.toFile())) {
            HeapBudget.checkTensorCount(zip.size());
            for (ZipEntry entry : Collections.list(zip.entries())) {
                // Entries that overlap would let a few bytes stand for many tensors.
                unclaimed -= entry.getCompressedSize();
                if (unclaimed < 0 || entry.getCompressedSize() < 0 || entry.getSize() > mostBytesIn(entry)) {
                    throw new ZipException(Excerpt.of(entry.getName()) + " claims more bytes than the file can hold");
                }
                if (!entry.isDirectory() && tensors.put(nameOf(entry), read(zip, entry, budget)) != null) {
                    throw new BadRequestException("two tensors are named " + Excerpt.of(nameOf(entry)));
                }
            }
        } catch (ZipException | IllegalArgumentException e) {
            throw new BadRequestException(
                    "it is no .npz archive, or is damaged (" + e.getMessage() + "); write it with numpy.savez", e);
        }
        return tensors;
    }

    static void write(SequencedMap<String, Tensor> tensors, OutputStream out) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new Counter(out))) {
            for (Map.Entry<String, Tensor> named : tensors.entrySet()) {
                zip.putNextEntry(entryFor(named.getKey(), named.getValue()));
                Npy.write(named.getValue(), zip);
            }
        }
    }

    private static long mostBytesIn(ZipEntry entry) {
        return entry.getCompressedSize() * (entry.getMethod() == ZipEntry.STORED ? 1 : MAX_EXPANSION);
    }

    private static String nameOf(ZipEntry entry) {
        String name = entry.getName();
        return name.endsWith(SUFFIX) ? name.substring(0, name.length() - SUFFIX.length()) : name;
    }

    private static Tensor read(ZipFile zip, ZipEntry entry, HeapBudget budget) throws IOException {
        // ZipFile itself checks neither lengths nor checksums.
        try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            Tensor tensor = Npy.read(in, entry.getSize(), budget);
            if (in.read() >= 0 || in.getChecksum().getValue() != entry.getCrc()) {
                throw new BadRequestException(
                        "its checksum is wrong, so the file is damaged; save or download it again");
            }
            return tensor;
        } catch (TensiteException e) {
            throw Faults.within("entry " + Excerpt.of(entry.getName()), e);
        }
    }

    /** Entries are stored as numpy.savez stores them, which needs their length and checksum first. */
    private static ZipEntry entryFor(String name, Tensor tensor) throws IOException {
        if (name.indexOf('\0') >= 0 || name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw new BadRequestException("an archive cannot hold the name " + Excerpt.of(name) + "; use .safetensors");
        }
        Counter counter = new Counter(OutputStream.nullOutputStream());
        CRC32 checksum = new CRC32();
        Npy.write(tensor, new CheckedOutputStream(counter, checksum));
        ZipEntry entry = new ZipEntry(name + SUFFIX);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(counter.count);
        entry.setCrc(checksum.getValue());
        entry.setTimeLocal(WRITTEN);
        return entry;
    }

    /** Counts the bytes that it passes on, and leaves the stream behind it open. */
    private static final class Counter extends OutputStream {
        private final OutputStream out;
        private long count;

        Counter(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int oneByte) throws IOException {
            out.write(oneByte);
            count++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            count += length;
        }
    }
}
