package dev.tensite.formats.onnx.algebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.formats.onnx.table.CaseTable;
import dev.tensite.formats.onnx.testing.OneNode;
import dev.tensite.formats.onnx.testing.Tensors;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlgebraOperatorsTest {
    @TestFactory
    Stream<DynamicTest> products() {
        return CaseTable.againstPeer("""
                Einsum 12 equation={ij,jk->ki|ij,jk|ij,kl->ljki|ij,jk->|bj,ja} : {2x3 3x4|int64:2x3 int64:3x4}
                Einsum 12 equation={iij->ji|iij|ijk->j|kji|...j->j...|ii...->...i} : 3x3x2
                Einsum 12 equation={...ij,...jk->...ik|...ij,...jk} : 2x1x3x4 1x5x4x2
                Einsum 12 equation=bhqd,bhkd,bk->bqh : 2x3x4x5 2x3x2x5 2x2
                Einsum 12 equation=,i->i : s 3
                Det 11 : {2x3x4x4|1x1|7x7|3x3=0,1,2,0,3,4,0,5,6|2x2=0,1,1,0}
                com.microsoft.FusedMatMul 17 alpha=0.5 transA={1|0} transB={1|0} : {2x3x3 3x3|3x3 2x3x3}
                com.microsoft.FusedMatMul 17 transBatchA={1|0} transBatchB=1 transA={0|1} : 2x2x2x2 2x2x2x2
                """);
    }

    @TestFactory
    Stream<DynamicTest> signals() {
        return CaseTable.againstPeer("""
                DFT 17 inverse={0|1} axis={1|2} : 2x6x5x{2|1} {int64:s=8|int64:s=3|}
                DFT 20 onesided=1 : 2x4x7x1 - {int64:s=1|}
                DFT 20 inverse={0|1} : 1x1024x{1|2}
                STFT 17 onesided={1|0} : 2x40x1 int64:s=7 {16|- int64:s=10|12 int64:s=12}
                {Hann|Hamming|Blackman}Window 17 periodic={1|0} : int64:s={9|16}
                MelWeightMatrix 17 : int64:s={8|40} int64:s={64|400} int64:s=16000 s=20 s=7600
                """);
    }

    /** ONNX Runtime loses digits at lengths that are no power of two, so the definition is the oracle here. */
    @ParameterizedTest
    @ValueSource(ints = {257, 400, 514, 4099, 70_000})
    void aLongTransformFollowsTheDefinition(int length) {
        double[] signal = new Random(length).doubles(length, -1, 1).toArray();
        double[] spectrum =
                Tensors.values(OneNode.op("DFT", 20).run(Tensors.floats(signal).reshape(1, length, 1)));
        for (int bin = 1; bin < length; bin += length / 7) {
            double real = 0;
            double imaginary = 0;
            for (int step = 0; step < length; step++) {
                double angle = -2 * Math.PI * bin * step / length;
                real += signal[step] * Math.cos(angle);
                imaginary += signal[step] * Math.sin(angle);
            }
            assertThat(Arrays.copyOfRange(spectrum, 2 * bin, 2 * bin + 2))
                    .containsExactly(new double[] {real, imaginary}, within(1e-6 * Math.sqrt(length)));
        }
    }

    @TestFactory
    Stream<DynamicTest> workedValues() {
        return CaseTable.worked("""
                DFT 20 inverse=1 onesided=1 : 1x3x2=10,0,-2,2,-2,0 == 1x4x1=1,2,3,4
                DFT 20 inverse=1 onesided=1 : 1x2x2=6,0,-1.5,0.8660254 int64:s=3 == 1x3x1=1,2,3
                STFT 17 onesided=0 : 1x3x2=1,1,2,0,0,3 int64:s=1 - int64:s=2 == 1x2x2x2=3,1,-1,1,2,3,2,-3
                Einsum 12 equation=ij,jk : 2x0 0x1 == 2x1=0,0
                Det 22 : 2x0x0 == =1,1
                """);
    }
}
