package dev.tensite.formats.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.SequencedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class WritingTest {
    @Test
    void archivesKeepNamesOrderAndBits(@TempDir Path folder) {
        SequencedMap<String, Tensor> tensors = Samples.everyType();
        tensors.put("several chunks", Tensor.of(new Random(1).longs(20_001).toArray()));
        assertThat(written(folder.resolve("a.SafeTensors"), tensors)).containsExactlyEntriesOf(tensors);
        tensors.remove("bfloat16");
        assertThat(written(folder.resolve("a.npz"), tensors)).containsExactlyEntriesOf(tensors);
    }

    @Test
    void writesTheHeaderThatNumpyDoes(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("a.npy");
        TensorFiles.write(file, only(Tensor.of(new short[] {0x4241})));
        String dictionary = "{'descr': '<i2', 'fortran_order': False, 'shape': (1,), }";
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                .isEqualTo("\223NUMPY\1\0v\0" + dictionary + " ".repeat(60) + "\nAB");
    }

    @Test
    void aFailureLeavesTheOldFileAndNothingElse(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.npz"), "old");
        assertThatThrownBy(() -> TensorFiles.write(file, Samples.everyType()))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("bfloat16");
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("a.npz");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void keepsLinksAndPermissions(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("a.npy");
        TensorFiles.write(file, only(Tensor.scalar(1)));
        assertThat(Files.getPosixFilePermissions(file))
                .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("plain"))));

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        TensorFiles.write(Files.createSymbolicLink(folder.resolve("link.npy"), file), only(Tensor.scalar(2)));
        assertThat(TensorFiles.read(file)).containsValue(Tensor.scalar(2));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
    }

    @Test
    void saysBeforehandWhatCannotBeWritten(@TempDir Path folder) throws IOException {
        Files.createDirectory(folder.resolve("d.npz"));
        Map.of("a.npy", "one tensor", "a.pb", "only read", "a", "extension", "no/a.npz", "folder", "d.npz", "regular")
                .forEach((name, cause) -> assertThatThrownBy(() -> TensorFiles.checkWritable(folder.resolve(name), 2))
                        .isInstanceOf(BadRequestException.class)
                        .hasMessageContaining(cause));
    }

    private static SequencedMap<String, Tensor> only(Tensor tensor) {
        return new LinkedHashMap<>(Map.of("", tensor));
    }

    private static SequencedMap<String, Tensor> written(Path file, SequencedMap<String, Tensor> tensors) {
        TensorFiles.write(file, tensors);
        return TensorFiles.read(file);
    }
}
