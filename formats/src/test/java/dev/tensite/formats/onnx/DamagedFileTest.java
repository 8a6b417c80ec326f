package dev.tensite.formats.onnx;

import static dev.tensite.formats.onnx.testing.NodeBuilder.node;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.load;
import static dev.tensite.formats.onnx.testing.Tensors.counting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DamagedFileTest {
    private static final byte[] SOUND = new GraphBuilder()
            .input("x", ElementType.FLOAT32, "n", 20)
            .weight("w", counting(20, 20))
            .weight("shape", Tensor.of(new long[] {0, 4, 5}))
            .add(
                    node("Gemm", "x", "w").with("transB", 1).to("a"),
                    node("Reshape", "a", "shape").to("b"))
            .add(node("Transpose", "b").with("perm", new int[] {0, 2, 1}).to("c"))
            .add(
                    node("Split", "c").with("axis", 2).to("d", "e"),
                    node("Softmax", "e").with("axis", 1).to("y"))
            .outputs("d", "y")
            .model(13)
            .toByteArray();

    private static void assertInvalid(byte[] bytes, String cause) {
        assertThatThrownBy(() -> load(bytes))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContaining(cause);
    }

    private static void assertInvalid(String text, String cause) {
        assertInvalid(text.getBytes(StandardCharsets.ISO_8859_1), cause);
    }

    @Test
    void aGitLfsPointerIsNamed() {
        assertInvalid(
                "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 90387606\n", "Git LFS pointer");
    }

    @Test
    void otherFilesAreNamed() {
        assertInvalid("", "empty");
        assertInvalid("PK\3\4 archive/data.pkl", "ZIP");
        assertInvalid("<!DOCTYPE html><html>Not found</html>", "web page");
        assertInvalid("just some words\n", "not an ONNX model");
    }

    @Test
    void everyTruncationIsRefused() {
        assertInvalid(Arrays.copyOf(SOUND, SOUND.length / 2), "truncated");
        // The last field only imports a domain that the model does not use.
        int essential = SOUND.length - 19;
        for (int length = 1; length < essential; length++) {
            assertInvalid(Arrays.copyOf(SOUND, length), "");
        }
    }

    @Test
    void corruptionGivesAnAnswerOrATypedError() {
        long seed = 20_251;
        Random random = new Random(seed);
        int refused = 0;
        for (int round = 0; round < 1500; round++) {
            byte[] bytes = SOUND.clone();
            for (int i = 0; i <= random.nextInt(3); i++) {
                // The ends hold the structure; the middle is one weight.
                int at = Math.floorMod(random.nextInt(-120, 260), bytes.length);
                bytes[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : bytes[at] + random.nextInt(-2, 3));
            }
            try (Model model = load(bytes)) {
                model.run(counting(2, 20));
            } catch (BadRequestException | UnsupportedException e) {
                refused++;
            } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed + ", round " + round, e);
            }
        }
        assertThat(refused).isBetween(500, 1499);
    }
}
