package dev.tensite.commands.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.formats.tensor.TensorFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputsTest {
    @TempDir
    Path folder;

    private final List<String> notices = new ArrayList<>();

    private Path file(Tensor tensor) {
        Path file = folder.resolve("a=b.npy");
        TensorFiles.write(file, new TreeMap<>(Map.of("x", tensor)));
        return file;
    }

    private Tensor read(Tensor stored, ElementType wanted) {
        Inputs inputs = new Inputs(List.of(Port.named("x").withElementType(wanted)), notices::add);
        inputs.addAll(file(stored));
        return inputs.toMap().get("x");
    }

    @Test
    void convertsWithANotice() {
        assertThat(read(Tensor.scalar(0.1f), ElementType.FLOAT32)).isEqualTo(Tensor.scalar(0.1f));
        assertThat(notices).isEmpty();
        assertThat(read(Tensor.scalar(0.1), ElementType.FLOAT32)).isEqualTo(Tensor.scalar(0.1f));
        assertThat(read(Tensor.scalar(-7), ElementType.INT64)).isEqualTo(Tensor.scalar(-7L));
        assertThat(read(Tensor.scalar(3.0), ElementType.INT64)).isEqualTo(Tensor.scalar(3L));
        assertThat(read(Tensor.scalar(1L), ElementType.BOOL)).isEqualTo(Tensor.scalar(true));
        assertThat(notices).hasSize(4).startsWith("input \"x\" was converted from float64 to float32");
    }

    @Test
    void refusesAConversionThatChangesIntegers() {
        List<Map.Entry<Tensor, ElementType>> lossy = List.of(
                Map.entry(Tensor.scalar(1L << 40), ElementType.INT32),
                Map.entry(Tensor.scalar(-1L), ElementType.UINT64),
                Map.entry(Tensor.scalar((1 << 24) + 1), ElementType.FLOAT32),
                Map.entry(Tensor.scalar((1L << 53) + 1), ElementType.FLOAT64),
                Map.entry(Tensor.scalar(1.5f), ElementType.INT64),
                Map.entry(Tensor.scalar(Float.NaN), ElementType.INT64),
                Map.entry(Tensor.scalar(2), ElementType.BOOL));
        for (Map.Entry<Tensor, ElementType> conversion : lossy) {
            assertThatThrownBy(() -> read(conversion.getKey(), conversion.getValue()))
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContaining("cannot hold");
        }
    }

    @Test
    void namesAndPathsMayHoldAnEqualsSignButNoNameComesTwice() {
        Inputs inputs = new Inputs(List.of(Port.named("k=v")), notices::add);
        String assignment = "k=v=" + file(Tensor.scalar(1f));
        inputs.add(assignment, Path.of(""));
        assertThat(inputs.toMap()).containsOnlyKeys("k=v");
        assertThatThrownBy(() -> inputs.add(assignment, Path.of(""))).hasMessageContaining("given twice");
    }
}
