package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.trace.Term;
import dev.tensite.emulator.Counters;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole small networks, which show what single operations do not: fusion, strides handed on and memory reused. */
class NetworksTest extends KernelTestBase {
    private final Network network = new Network();

    @ParameterizedTest
    @ValueSource(ints = {1, H100})
    void encoderAgrees(int multiprocessors) {
        start(multiprocessors);
        assertAgrees(network.encoder(2, 3, 48, false, 2, 37), 1e-5);
    }

    /** A rounding that falls the other way moves a result by one step of 127. */
    @Test
    void quantisedEncoderAgrees() {
        start(H100);
        assertAgrees(network.encoder(1, 2, 32, true, 2, 9), 1e-2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, H100})
    void convolutionalNetworkAgrees(int multiprocessors) {
        start(multiprocessors);
        assertAgrees(network.convolutional(2, 20, 36), 1e-5);
    }

    /** With few multiprocessors, these lengths already span the tiles. */
    @Test
    void newShapesCompileNothing() {
        start(2);
        assertAgrees(network.encoder(1, 2, 48, false, 1, 16), 1e-5);
        for (int[] shape : new int[][] {{1, 1}, {1, 17}, {3, 5}, {1, 128}}) {
            Counters counters = during(() -> assertAgrees(network.encoder(1, 2, 48, false, shape[0], shape[1]), 1e-5));
            assertThat(counters.moduleLoads()).as("%s", Arrays.toString(shape)).isZero();
        }
    }

    /** Batches whose strides need three axes, and zero points that change along the depth. */
    @Test
    void productsThatTheTiledKernelCannotAddressAgree() {
        start(H100);
        Network.Example example = network.trace(
                inputs -> {
                    Term left = inputs.getFirst().cast(ElementType.UINT8);
                    Term right = inputs.getLast().cast(ElementType.INT8);
                    return List.of(
                            inputs.getFirst().matmul(inputs.getLast()),
                            IntegerMatMul.of(left, right, left.slice(3, 0, 1), right.slice(3, 0, 1)));
                },
                wholeNumbers(1, 2, 1, 3, 5, 9),
                wholeNumbers(2, 4, 1, 9, 11));
        assertAgrees(example, 0);
    }

    /** Wide heads take other tiles, and the widest are decomposed. */
    @ParameterizedTest
    @ValueSource(ints = {40, 128, 132})
    void attentionOverSeveralTilesOfKeysAgrees(int width) {
        start(H100);
        Tensor[] operands = {
            network.gaussian(1, 2, 35, width), network.gaussian(1, 2, width, 70), network.gaussian(1, 2, 70, width - 3)
        };
        Network.Example example = network.trace(
                inputs -> List.of(inputs.getFirst().trace().apply(new Attention(0.25), inputs)), operands);
        assertThat(kernelsOf(example.plan(H100)).contains("attention")).isEqualTo(width <= 128);
        assertAgrees(example, 1e-5);
    }
}
