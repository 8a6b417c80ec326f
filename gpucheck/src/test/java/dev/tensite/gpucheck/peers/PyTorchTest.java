package dev.tensite.gpucheck.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A shell plays the host's Python. */
@EnabledOnOs(OS.LINUX)
class PyTorchTest {
    private static final String START = "echo 'tensite-peer: ready Fake'; read weights; echo 'tensite-peer: None';";

    @TempDir
    Path folder;

    private PyTorch start(String script) throws IOException {
        return new PyTorch(List.of("sh", "-c", script), folder, new LinkedHashMap<>());
    }

    @Test
    void whatElseThePeerPrintsIsNoAnswer() throws IOException {
        try (PyTorch peer =
                start("echo banner;" + START + "read time; printf 'warning\\nmore'; echo 'tensite-peer: 2.5'")) {
            assertThat(peer.name()).isEqualTo("Fake");
            assertThat(peer.millis(Duration.ZERO)).isEqualTo(2.5);
        }
    }

    @Test
    void aPeerThatBreaksDownCountsAsAbsent() throws IOException {
        assertThatThrownBy(() -> start("exit 1")).isInstanceOf(AbsentPeerException.class);
        try (PyTorch peer = start(START + "exit 1")) {
            assertThatThrownBy(peer::output)
                    .isInstanceOf(AbsentPeerException.class)
                    .hasMessageContaining("output");
        }
    }
}
