package dev.tensite.cuda.kernel.product;

import static dev.tensite.cuda.kernel.product.Tile.QUAD;

import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.plan.Weight;
import dev.tensite.program.Constant;
import dev.tensite.program.Scope;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * A convolution's weights as the left side of a product: {@code [group][channel quad][tap][channel][filter]}, with channels
 * and filters padded by zeros to multiples of four. Filters come last for vector loads, and four channels follow each other
 * so that a thread works out a tap's position once for four elements.
 */
public record PackedFilters(Constant weights, int groups) implements Weight {
    /** Whether the padded form is still small enough for a tensor. */
    public boolean fits() {
        return groups * depth() * paddedFilters() < 1 << 30;
    }

    /** As {@code [images, groups, filters, depth]}, with the padding. */
    public Factor factor(int images) {
        Placed packed = Placed.of(this, weights.type().elementType(), groups, (int) depth(), (int) paddedFilters());
        return Factor.of(packed.withLast(1).repeated(0, images));
    }

    private long paddedFilters() {
        return Math.ceilDiv(weights.type().extent(0) / groups, (long) QUAD) * QUAD;
    }

    private int taps() {
        return Shapes.product(weights.type().shape(), 2, weights.type().rank());
    }

    private long depth() {
        return Math.ceilDiv(weights.type().extent(1), (long) QUAD) * QUAD * taps();
    }

    @Override
    public Optional<Scope> scope() {
        return weights.scope();
    }

    @Override
    public long byteSize() {
        return groups * depth() * paddedFilters() * weights.type().elementType().byteSize();
    }

    @Override
    public MemorySegment bytes() {
        TensorType type = weights.type();
        int width = type.elementType().byteSize();
        int filters = type.extent(0) / groups;
        int taps = taps();
        long depth = depth();
        long pitch = paddedFilters();
        MemorySegment source = TensorMemory.view(weights.tensor());
        MemorySegment packed = TensorMemory.allocate(TensorType.of(type.elementType(), (int) (byteSize() / width)));
        long from = 0;
        for (int filter = 0; filter < type.extent(0); filter++) {
            for (int channel = 0; channel < type.extent(1); channel++) {
                long firstTap = (filter / filters) * depth + (long) (channel / QUAD) * taps * QUAD + channel % QUAD;
                for (long tap = 0; tap < taps; tap++) {
                    long to = (firstTap + tap * QUAD) * pitch + filter % filters;
                    MemorySegment.copy(source, from++ * width, packed, to * width, width);
                }
            }
        }
        return packed;
    }
}
