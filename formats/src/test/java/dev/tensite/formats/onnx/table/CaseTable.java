package dev.tensite.formats.onnx.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tensite.ElementType;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.formats.onnx.testing.Peer;
import dev.tensite.formats.onnx.testing.Tensors;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Tests from a table with one {@link Case} a line, in which {@code {a|b}} stands for a line with each. */
public final class CaseTable {
    private static final Pattern ALTERNATIVES = Pattern.compile("\\{([^}]*)}");
    private static final double FLOAT_TOLERANCE = 2e-5;
    private static final double HALF_TOLERANCE = 2e-3;
    private static final int DAMAGES = 8;
    private static final long[] ODD_NUMBERS = {0, -1, -7, 1, 5, 1000, Integer.MIN_VALUE, Long.MAX_VALUE};

    private CaseTable() {}

    /**
     * Compares every line with ONNX Runtime, once with inputs and once with weights. The first form of each line also
     * runs on other float types, and with damage.
     */
    public static Stream<DynamicTest> againstPeer(String table) {
        Stream<DynamicTest> comparisons = lines(table)
                .map(line -> DynamicTest.dynamicTest(line, () -> {
                    Case parsed = Case.parse(line);
                    List<Tensor> expected = Peer.run(parsed.model(0), Map.of());
                    assertAgree(parsed.run(Integer.MAX_VALUE), expected, FLOAT_TOLERANCE);
                    assertAgree(parsed.run(1), expected, FLOAT_TOLERANCE);
                }));
        return Stream.concat(
                comparisons,
                table.lines().flatMap(line -> variations(lines(line).findFirst().orElseThrow())));
    }

    /** For what ONNX Runtime lacks: each line is {@code case == operand...}, with the outputs worked out by hand. */
    public static Stream<DynamicTest> worked(String table) {
        return lines(table).flatMap(line -> {
            String[] sides = line.split(" == ", -1);
            List<Tensor> expected = Case.parse("Outputs 0 : " + sides[1]).operands().stream()
                    .map(Optional::orElseThrow)
                    .toList();
            DynamicTest comparison = DynamicTest.dynamicTest(
                    line, () -> assertAgree(Case.parse(sides[0]).run(Integer.MAX_VALUE), expected, FLOAT_TOLERANCE));
            return Stream.concat(Stream.of(comparison), variations(sides[0]));
        });
    }

    /** Each line is {@code case !! part of the message}. */
    public static Stream<DynamicTest> refused(Class<? extends TensiteException> error, String table) {
        return lines(table)
                .map(line -> DynamicTest.dynamicTest(line, () -> {
                    String[] sides = line.split(" !! ", -1);
                    Case parsed = Case.parse(sides[0]);
                    assertThatThrownBy(() -> parsed.run(Integer.MAX_VALUE))
                            .isInstanceOf(error)
                            .hasMessageContaining(sides[1]);
                }));
    }

    /** The model of a line, with the first operand as its only input. */
    public static ModelProto model(String line) {
        return Case.parse(line).model(1);
    }

    private static Stream<DynamicTest> variations(String line) {
        Case parsed = Case.parse(line);
        DynamicTest damaged = DynamicTest.dynamicTest("damaged: " + line, () -> assertTypedErrors(line));
        if (parsed.operands().getFirst().orElseThrow().elementType() != ElementType.FLOAT32) {
            return Stream.of(damaged);
        }
        return Stream.of(
                damaged, DynamicTest.dynamicTest("other floats: " + line, () -> assertSameOnOtherFloats(parsed)));
    }

    private static void assertSameOnOtherFloats(Case given) {
        Case exact = given.withOperands(operand -> retyped(retyped(operand, ElementType.FLOAT16), ElementType.FLOAT32));
        List<Tensor> expected = exact.run(Integer.MAX_VALUE);
        boolean givesFloats = expected.getFirst().elementType().isFloat();
        for (ElementType type : List.of(ElementType.FLOAT16, ElementType.FLOAT64)) {
            List<Tensor> actual =
                    exact.withOperands(operand -> retyped(operand, type)).run(Integer.MAX_VALUE);
            assertThat(actual.getFirst().elementType() == type).isEqualTo(givesFloats);
            assertAgree(
                    actual.stream().map(y -> retyped(y, ElementType.FLOAT32)).toList(), expected, HALF_TOLERANCE);
        }
    }

    private static Tensor retyped(Tensor tensor, ElementType type) {
        return tensor.elementType().isFloat() ? tensor.cast(type) : tensor;
    }

    private static void assertTypedErrors(String line) {
        Case sound = Case.parse(line);
        Random random = new Random(line.hashCode());
        for (int round = 0; round < Integer.getInteger("tensite.damages", DAMAGES); round++) {
            Case damaged = damage(sound, random);
            Throwable thrown = catchThrowable(() -> damaged.run(Integer.MAX_VALUE));
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
                if (!(cause instanceof TensiteException)) {
                    throw new AssertionError(cause + " from " + damaged, cause);
                }
            }
        }
    }

    private static Case damage(Case sound, Random random) {
        long odd = ODD_NUMBERS[random.nextInt(ODD_NUMBERS.length)];
        if (!sound.attributes().isEmpty() && random.nextInt(3) == 0) {
            String name = List.copyOf(sound.attributes().keySet())
                    .get(random.nextInt(sound.attributes().size()));
            if (sound.attributes().get(name) instanceof long[] list) {
                long[] changed = Arrays.copyOf(list, list.length + random.nextInt(4) / 3);
                changed[random.nextInt(changed.length)] = odd;
                return sound.withAttribute(name, changed);
            }
            return sound.withAttribute(name, odd);
        }
        int index = random.nextInt(sound.operands().size());
        return sound.withOperand(index, sound.operands().get(index).flatMap(operand -> damage(operand, odd, random)));
    }

    private static Optional<Tensor> damage(Tensor operand, long odd, Random random) {
        int[] shape = operand.type().shape();
        int axis = random.nextInt(shape.length + 1);
        int next = Math.min(axis + 1, shape.length);
        ElementType type = operand.elementType();
        return switch (random.nextInt(6)) {
            case 0 -> Optional.empty();
            case 1 -> Optional.of(Tensor.zeros(TensorType.of(type, Shapes.splice(shape, axis, next))));
            case 2 ->
                Optional.of(operand.cast(ElementType.values()
                        .get(random.nextInt(ElementType.values().size()))));
            case 3 ->
                Optional.of(Tensor.of(LongStream.generate(() -> Math.min(odd, 5))
                                .limit(operand.type().size())
                                .toArray())
                        .reshape(shape)
                        .cast(type));
            default ->
                Optional.of(Tensor.zeros(TensorType.of(type, Shapes.splice(shape, axis, next, random.nextInt(3)))));
        };
    }

    /** Integers must be equal; floats may differ by a share of the largest element. */
    private static void assertAgree(List<Tensor> actual, List<Tensor> expected, double tolerance) {
        assertThat(actual.stream().map(Tensor::type))
                .containsExactlyElementsOf(expected.stream().map(Tensor::type).toList());
        for (int output = 0; output < expected.size(); output++) {
            double[] got = Tensors.values(actual.get(output));
            double[] wanted = Tensors.values(expected.get(output));
            double largest = Arrays.stream(wanted)
                    .filter(Double::isFinite)
                    .map(Math::abs)
                    .max()
                    .orElse(0);
            double allowed = expected.get(output).elementType().isFloat() ? tolerance * largest : 0;
            for (int i = 0; i < wanted.length; i++) {
                if (Double.compare(got[i], wanted[i]) != 0 && !(Math.abs(got[i] - wanted[i]) <= allowed)) {
                    throw new AssertionError("output " + output + " has " + got[i] + " at " + i + ", not " + wanted[i]);
                }
            }
        }
    }

    private static Stream<String> lines(String table) {
        return table.lines().flatMap(line -> {
            Matcher group = ALTERNATIVES.matcher(line);
            if (!group.find()) {
                return Stream.of(line);
            }
            return Arrays.stream(group.group(1).split("\\|", -1))
                    .flatMap(choice -> lines(line.substring(0, group.start()) + choice + line.substring(group.end())));
        });
    }
}
