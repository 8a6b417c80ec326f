package dev.tensite.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ModelSourceTest {
    private final byte[] content = new byte[5 << 20];
    private final Path folder;
    private final Path file;

    ModelSourceTest(@TempDir Path folder) throws IOException {
        new Random(1).nextBytes(content);
        this.folder = folder;
        this.file = Files.write(folder.resolve("model.onnx"), content);
    }

    @Test
    void aLargeFileIsMappedAndYetMayBeOverwritten() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = ModelSource.of(file, arena).bytes();
            Files.write(file, new byte[10]);
            assertThat(bytes.isMapped()).isTrue();
            bytes.unload();
            assertThat(bytes.mismatch(MemorySegment.ofArray(content))).isEqualTo(-1);
        }
    }

    @Test
    void theCopyLeavesNoFileBehind() throws IOException {
        Path copies = Files.createDirectory(folder.resolve("copies"));
        try (Arena arena = Arena.ofConfined();
                FileChannel source = FileChannel.open(file)) {
            assertThat(ModelSource.mapCopy(source, content.length, copies, arena))
                    .isNotNull();
        }
        assertThat(copies).isEmptyDirectory();
    }

    @Test
    void aFolderThatTakesNoCopyLeavesTheFileToBeRead() throws IOException {
        try (Arena arena = Arena.ofConfined();
                FileChannel source = FileChannel.open(file)) {
            assertThat(ModelSource.mapCopy(source, content.length, folder.resolve("missing"), arena))
                    .isNull();
            assertThat(source.position()).isZero();
        }
    }

    @Test
    void bytesNeverReachADisk() {
        try (Arena arena = Arena.ofConfined()) {
            assertThat(ModelSource.of(content, arena).bytes().isMapped()).isFalse();
        }
    }
}
