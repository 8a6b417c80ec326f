package dev.tensite.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
    @TempDir
    Path folder;

    private Access access(byte[] file) throws IOException {
        return Access.of(Files.write(folder.resolve("token"), file));
    }

    @Test
    void aTokenIsTheSameHoweverItsFileWasSaved() throws IOException {
        for (byte[] file : List.of(
                "s3:cret".getBytes(StandardCharsets.UTF_8),
                "\ufeffs3:cret\r\n".getBytes(StandardCharsets.UTF_8),
                "\ufeffs3:cret\r\n".getBytes(StandardCharsets.UTF_16LE))) {
            Access access = access(file);
            assertThat(access.admits("bearer s3:cret", false)).isTrue();
            assertThat(Stream.of(
                            null, "", "Bearer", "Bearer ", "Bearer s3:cre", "Bearer s3:crett", "s3:cret", "Basic !"))
                    .noneMatch(header -> access.admits(header, true));
        }
    }

    @Test
    void aBrowsersPasswordCountsOnlyWhereItIsAllowed() throws IOException {
        Access access = access("s3:cret".getBytes(StandardCharsets.UTF_8));
        String basic = "Basic " + Base64.getEncoder().encodeToString("me:s3:cret".getBytes(StandardCharsets.UTF_8));
        assertThat(access.admits(basic, true)).isTrue();
        assertThat(access.admits(basic, false)).isFalse();
    }

    @Test
    void aFileWithoutOneTokenNeverLeavesTheServerOpen() {
        for (String file : List.of("", " \n", "one\ntwo", "x".repeat(100_000))) {
            assertThatThrownBy(() -> access(file.getBytes(StandardCharsets.UTF_8)))
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContaining("must hold one token");
        }
        assertThatThrownBy(() -> Access.of(folder.resolve("none"))).hasMessageContaining("does not exist");
    }
}
