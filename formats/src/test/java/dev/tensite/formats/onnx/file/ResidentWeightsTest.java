package dev.tensite.formats.onnx.file;

import static dev.tensite.formats.onnx.testing.NodeBuilder.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.testing.ReferenceRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ResidentWeightsTest {
    private static final int ELEMENTS = 2 << 20;

    @Test
    void aWeightLeavesMemoryOnceItWasReadAndComesBackWhenNeeded(@TempDir Path folder) throws IOException {
        float[] weights = new float[ELEMENTS];
        Arrays.fill(weights, 3);
        GraphBuilder graph = new GraphBuilder()
                .inputs("x")
                .weight("w", Tensor.of(weights))
                .add(node("Mul", "x", "w").to("y"))
                .outputs("y");
        Path file = Files.write(folder.resolve("large.onnx"), graph.model(18).toByteArray());
        Set<String> earlier = residentKilobytesOfCopies().keySet();

        try (Model model = ReferenceRuntime.load(file)) {
            assertThat(model.run(Tensor.scalar(1f)).get(0)).isEqualTo(Tensor.of(weights));
            Map<String, Long> resident = residentKilobytesOfCopies();
            resident.keySet().removeAll(earlier);
            assertThat(resident.values()).containsExactly(0L);
            assertThat(model.run(Tensor.scalar(1f)).get(0)).isEqualTo(Tensor.of(weights));
        }
        assertThat(residentKilobytesOfCopies().keySet()).isSubsetOf(earlier);
    }

    private static Map<String, Long> residentKilobytesOfCopies() throws IOException {
        Map<String, Long> resident = new HashMap<>();
        String copy = "";
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
            if (line.endsWith(".model (deleted)")) {
                copy = line;
            } else if (line.startsWith("Rss:") && !copy.isEmpty()) {
                resident.put(copy, Long.parseLong(line.replaceAll("\\D", "")));
                copy = "";
            }
        }
        return resident;
    }
}
