package dev.tensite.formats.onnx.control;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import java.lang.foreign.MemorySegment;

/** Collects one output of a loop whose length is not known beforehand, in a buffer that doubles. */
final class Pile {
    /** While the buffer grows, the old and the new one hold this many times the elements. */
    static final int SLACK = 3;

    private final TensorType layer;
    private MemorySegment buffer;
    private int count;

    Pile(TensorType layer) {
        this.layer = layer;
        this.buffer = TensorMemory.allocate(layer);
    }

    void add(Tensor next) {
        if (!next.type().equals(layer)) {
            throw new BadRequestException("trip " + count + " gives " + next + " to stack on " + layer);
        }
        long filled = count * layer.byteSize();
        if (filled + layer.byteSize() > buffer.byteSize()) {
            buffer = TensorMemory.allocate(typeOf(2 * count)).copyFrom(buffer);
        }
        next.copyTo(buffer.asSlice(filled));
        count++;
    }

    Tensor stacked() {
        return Tensor.copyOf(typeOf(count), buffer.asSlice(0, count * layer.byteSize()));
    }

    private TensorType typeOf(int layers) {
        return TensorType.of(layer.elementType(), Shapes.splice(layer.shape(), 0, 0, layers));
    }
}
