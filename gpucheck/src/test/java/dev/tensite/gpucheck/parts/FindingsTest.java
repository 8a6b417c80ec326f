package dev.tensite.gpucheck.parts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingsTest {
    @TempDir
    Path folder;

    @Test
    void aTargetIsJudgedOnlyOnAGpuAndWithAPeer() throws IOException {
        var findings = new Findings(folder, true);
        findings.target("fast", 0.7, OptionalDouble.of(0.8));
        findings.target("slow", 0.7, OptionalDouble.of(0.6));
        findings.target("alone", 0.7, OptionalDouble.empty());
        assertThat(Findings.read(folder).targets())
                .extracting(Findings.Target::verdict)
                .containsExactly(Findings.Verdict.MET, Findings.Verdict.MISSED, Findings.Verdict.NOT_MEASURED);

        new Findings(folder, false).target("emulated", 0.7, OptionalDouble.of(9));
        assertThat(Findings.read(folder).targets())
                .containsExactly(new Findings.Target("emulated", 0.7, null, Findings.Verdict.NOT_MEASURED));
    }

    @Test
    void wrongNumbersAndShapesAreProblemsAndRoundingIsNot() throws IOException {
        var findings = new Findings(folder, true);
        Tensor expected = Tensor.of(new float[] {1, 2});

        findings.compare("rounded", Tensor.of(new float[] {1, Math.nextUp(2f)}), expected);
        findings.compare("tf32", Tensor.of(new float[] {1, 2 + 0x1p-10f}), expected);
        findings.compare("nan", Tensor.of(new float[] {1, Float.NaN}), expected);
        findings.compare("shape", expected.reshape(2, 1), expected);

        assertThat(Findings.read(folder).problems())
                .map(problem -> problem.substring(0, problem.indexOf(' ')))
                .containsExactly("tf32", "nan", "shape");
    }
}
