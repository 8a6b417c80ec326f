package dev.tensite.cuda.kernel.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.cuda.plan.Argument;
import dev.tensite.program.Ints;
import dev.tensite.program.View;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacedTest {
    /** A view of a view either reads exactly the elements that its definition names, or is refused. */
    @Test
    void viewsComposeOrAreRefused() {
        Random random = new Random(1);
        int composed = 0;
        for (int round = 0; round < 20_000; round++) {
            Placed whole =
                    Placed.fresh(ElementType.FLOAT32, random.ints(3, 1, 6).toArray());
            Placed base = whole.withLast(random.nextInt(3)).repeated(random.nextInt(4), 1 + random.nextInt(2));
            int[] shape = random.ints(2, 1, 4).toArray();
            int[] strides = random.ints(2, -6, 13).toArray();
            int offset = random.nextInt(base.size());
            int[] positions = positions(offset, shape, strides);
            if (Arrays.stream(positions).anyMatch(position -> position < 0 || position >= base.size())) {
                continue;
            }
            Optional<Placed> view = base.view(new View(Ints.of(shape), offset, Ints.of(strides)));
            assertThat(view.isPresent() || !base.isRowMajor())
                    .as("round %d", round)
                    .isTrue();
            if (view.isPresent()) {
                composed++;
                int[] elements = positions(base);
                assertThat(positions(view.get()))
                        .as("round %d", round)
                        .isEqualTo(Arrays.stream(positions)
                                .map(position -> elements[position])
                                .toArray());
            }
        }
        assertThat(composed).isGreaterThan(2_000);
    }

    /** The kernels' division, replayed on the arguments that they get, at the ends of its range. */
    @Test
    void dividingByMultiplicationIsExactBelowTwoToThe31() {
        Random random = new Random(2);
        for (int round = 0; round < 20_000; round++) {
            int divisor = Math.max(1, (random.nextInt(Integer.MAX_VALUE) >> random.nextInt(31)) + round % 2);
            List<Arguments.Given> values =
                    new Arguments().space("space", 1, divisor).values();
            long inverse = Integer.toUnsignedLong(integer(values.get(2)));
            int multiple = Integer.MAX_VALUE / divisor * divisor;
            for (int dividend : new int[] {divisor - 1, divisor, multiple - 1, multiple, Integer.MAX_VALUE}) {
                assertThat((2L * dividend * inverse) >>> 32 >>> integer(values.get(3)))
                        .isEqualTo(dividend / divisor);
            }
        }
    }

    private static int integer(Arguments.Given given) {
        return ((Argument.Bits32) ((Arguments.Known) given).argument()).value();
    }

    private static int[] positions(Placed tensor) {
        return positions(tensor.offset(), tensor.shape(), tensor.strides());
    }

    private static int[] positions(int offset, int[] shape, int[] strides) {
        IntStream positions = IntStream.of(offset);
        for (int axis = 0; axis < shape.length; axis++) {
            int extent = shape[axis];
            int stride = strides[axis];
            positions = positions.flatMap(start -> IntStream.range(0, extent).map(i -> start + i * stride));
        }
        return positions.toArray();
    }
}
