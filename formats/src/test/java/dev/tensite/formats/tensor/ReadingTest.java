package dev.tensite.formats.tensor;

import static dev.tensite.formats.tensor.Samples.npy;
import static dev.tensite.formats.tensor.Samples.safetensors;
import static dev.tensite.formats.tensor.Samples.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadingTest {
    private static final Tensor PAIR = Tensor.of(new byte[] {1, 2});
    private static final byte[] PAIR_NPY = npy("'|i1'", "(2,)", PAIR.toByteArray());

    private final Path folder;

    ReadingTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void everyVersionByteOrderAndLayoutGivesTheSameValues() throws IOException {
        Tensor expected = Tensor.of(new short[] {1, 2, 3, 4, 5, 6}, 2, 3);
        String little = "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }\n";
        String fortran = "{\"shape\":(2L,3L),'fortran_order':True,'descr':'>i2'}";
        for (int version = 1; version <= 3; version++) {
            assertThat(read("a.npy", npy(version, little, new byte[] {1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0})))
                    .containsExactly(entry("", expected));
            assertThat(read("b.NPY", npy(version, fortran, new byte[] {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6})))
                    .containsExactly(entry("", expected));
        }
    }

    @Test
    void readsScalarsAndEmptyArrays() throws IOException {
        assertThat(read("a.npy", npy("'|b1'", "()", (byte) 7))).containsValue(Tensor.scalar(true));
        assertThat(read("a.npy", npy("'<f4'", "(0, 4)"))).containsValue(Tensor.of(new float[0], 0, 4));
    }

    @Test
    void readsStoredCompressedAndZip64Archives() throws IOException {
        assertThat(read("a.npz", zip(ZipEntry.STORED, "a.npy", PAIR_NPY))).containsExactly(entry("a", PAIR));
        assertThat(read("b.Npz", zip(ZipEntry.DEFLATED, "a.npy", PAIR_NPY))).containsExactly(entry("a", PAIR));
        assertThat(read("c.npz", Samples.zip64(PAIR_NPY, PAIR_NPY.length))).containsExactly(entry("a", PAIR));
    }

    @Test
    void readsSafetensorsInTheOrderOfTheHeader() throws IOException {
        String header = "{'b':" + slot("[2]", 1, 3) + ",'__metadata__':{'k':'v'},'a':" + slot("[]", 0, 1) + "} ";
        assertThat(read("a.safetensors", safetensors(header, new byte[] {9, 1, 2})))
                .containsExactly(
                        entry("b", PAIR), entry("a", Tensor.of(new byte[] {9}).reshape()));
    }

    @Test
    void readsAnOnnxTensor() throws IOException {
        TensorProto proto = TensorProto.newBuilder()
                .setName("x")
                .setDataType(1)
                .addFloatData(2)
                .build();
        assertThat(read("input_0.pb", proto.toByteArray())).containsExactly(entry("x", Tensor.scalar(2f)));
    }

    @Test
    void refusesWhatIsNoTensor() throws IOException {
        assertUnsupported("a.npy", npy("'|O'", "(1,)", (byte) 0x80), "pickled");
        assertUnsupported("a.npy", "\200\4pickle".getBytes(ISO_8859_1), "pickled");
        assertUnsupported("a.npz", zip(ZipEntry.STORED, "x.npy", npy("'|O'", "()")), "\"x.npy\": it holds pickled");
        assertUnsupported("a.npy", npy("[('x', '<f4')]", "(0,)"), "structured");
        assertUnsupported("a.npy", npy("'<U3'", "(0,)"), "strings");
        assertUnsupported("a.npy", npy(4, "", new byte[0]), "version 4.0");
        assertUnsupported(
                "a.safetensors", safetensors("{'a':" + slot("[]", 0, 1).replace("I8", "F8_E5M2") + "}"), "F8");
    }

    @Test
    void namesWhatAFileReallyIs() throws IOException {
        byte[] pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n".getBytes(ISO_8859_1);
        for (String name : List.of("a.npy", "a.npz", "a.safetensors", "a.pb")) {
            assertRefused(name, pointer, "Git LFS pointer");
            assertRefused(name, new byte[0], "empty");
        }
        assertRefused("a.npy", zip(ZipEntry.STORED, "a.npy", PAIR_NPY), "name it .npz");
        assertRefused("a.txt", PAIR_NPY, "extension");
        assertThatThrownBy(() -> TensorFiles.read(folder.resolve("gone.npy")))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining("no such file");
    }

    @Test
    void checksClaimedSizesAgainstTheFile() throws IOException {
        assertRefused("a.npy", npy("'<f8'", "(2000000000,)"), "needs 16000000000 bytes but 0 follow");
        assertRefused("a.npy", npy("'<f8'", "(4294967296, 4294967296)"), "limit");
        assertRefused("a.npy", npy("'|i1'", "(-1,)"), "negative");
        assertRefused("a.npy", npy("'|i1'", "(1,)", new byte[2]), "one array");
        assertRefused("a.npy", npy("'|i1'", "(1,,1)", new byte[1]), "damaged");
        byte[] huge = npy("'<f8'", "(2000000000,)");
        assertRefused("a.npz", Samples.zip64(huge, huge.length + 16_000_000_000L), "claims more bytes");
    }

    @Test
    void refusesASafetensorsHeaderThatDisagreesWithItsOffsets() {
        String first = "{'a':" + slot("[2]", 0, 2);
        assertRefused("a.safetensors", safetensors("{'a':" + slot("[2000000000]", 0, 2) + "}"), "disagrees");
        assertRefused("a.safetensors", safetensors("{'a':" + slot("[2000000000]", 0, 2000000000) + "}"), "truncated");
        assertRefused("a.safetensors", safetensors(first + ",'b':" + slot("[2]", 1, 3) + "}", new byte[3]), "overlap");
        assertRefused("a.safetensors", safetensors(first + ",'a':" + slot("[2]", 2, 4) + "}", new byte[4]), "two");
        assertRefused("a.safetensors", safetensors(first, new byte[2]), "JSON");
        assertRefused("a.safetensors", new byte[] {-1, -1, -1, -1, -1, -1, -1, -1, '{'}, "claims a header");
    }

    @Test
    void noticesAChangedBitInAnArchive() throws IOException {
        byte[] archive = zip(ZipEntry.STORED, "a.npy", PAIR_NPY);
        archive[new String(archive, ISO_8859_1).indexOf("\n\1\2") + 1] ^= 4;
        assertRefused("a.npz", archive, "checksum");
    }

    @Test
    void refusesEveryTruncation() throws IOException {
        Map<String, byte[]> files = Map.of(
                "a.npy", PAIR_NPY,
                "a.npz", zip(ZipEntry.DEFLATED, "a.npy", PAIR_NPY),
                "a.safetensors", safetensors("{'a':" + slot("[2]", 0, 2) + "}", new byte[2]));
        files.forEach((name, whole) -> {
            for (int length = 0; length < whole.length; length++) {
                assertRefused(name, Arrays.copyOf(whole, length), name);
            }
        });
    }

    @Test
    void theTensorsOfOneFileShareOneBudget() {
        HeapBudget budget = new HeapBudget();
        long half = Runtime.getRuntime().maxMemory() / 2;
        budget.reserve(half);
        assertThatThrownBy(() -> budget.reserve(half)).isInstanceOf(LimitExceededException.class);
    }

    private static String slot(String shape, long start, long end) {
        return "{'dtype':'I8','shape':" + shape + ",'data_offsets':[" + start + "," + end + "]}";
    }

    private SequencedMap<String, Tensor> read(String name, byte[] content) throws IOException {
        return TensorFiles.read(Files.write(folder.resolve(name), content));
    }

    private void assertRefused(String name, byte[] content, String cause) {
        assertThatThrownBy(() -> read(name, content))
                .isInstanceOf(BadRequestException.class)
                .hasMessageStartingWith(folder.resolve(name).toString())
                .hasMessageContaining(cause);
    }

    private void assertUnsupported(String name, byte[] content, String cause) {
        assertThatThrownBy(() -> read(name, content))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining(cause);
    }
}
