package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.program.Concat;
import dev.tensite.program.Pad;
import dev.tensite.program.View;
import dev.tensite.site.CallContext;
import java.util.List;

/** The primitives that put elements in other places and keep their bits. */
final class Movement {
    private Movement() {}

    /** The same bytes in new memory, as a type of the same size. */
    static Tensor copy(Tensor source, TensorType result) {
        return TensorMemory.adopt(result, TensorMemory.allocate(result).copyFrom(TensorMemory.view(source)));
    }

    static Tensor view(View view, Tensor source, TensorType result, CallContext context) {
        Walk walk = new Walk(view.shape().toArray(), view.offset(), view.strides().toArray());
        return rearrange(source, walk, result, context);
    }

    /** The elements at the positions of a walk. */
    static Tensor rearrange(Tensor source, Walk walk, TensorType result, CallContext context) {
        Source elements = new Source(Elements.of(source).asBits(), walk, result.size(), context);
        Sink sink = Sink.ofBits(result, context);
        for (long left = result.size(); left > 0; left--) {
            sink.put(elements.next());
        }
        return sink.finish();
    }

    static Tensor concat(Concat concat, List<Tensor> parts, TensorType result, CallContext context) {
        Elements target = Elements.allocate(result);
        int[] corner = new int[result.rank()];
        for (Tensor part : parts) {
            place(part, target, result, corner, context);
            corner[concat.axis()] += part.type().extent(concat.axis());
        }
        return target.toTensor(result);
    }

    static Tensor pad(Pad pad, Tensor source, Tensor filler, TensorType result, CallContext context) {
        Elements target = Elements.allocate(result);
        Elements.of(filler).copyTo(0, target, 0, 1);
        for (long filled = 1; filled < result.size(); filled *= 2) {
            target.copyTo(0, target, filled, Math.min(filled, result.size() - filled));
        }
        place(source, target, result, pad.before().toArray(), context);
        return target.toTensor(result);
    }

    /** Copies a tensor into the box of a larger one that starts at the given corner. */
    private static void place(Tensor part, Elements target, TensorType whole, int[] corner, CallContext context) {
        int[] strides = Walk.denseStrides(whole.shape());
        int offset = 0;
        for (int axis = 0; axis < corner.length; axis++) {
            offset += corner[axis] * strides[axis];
        }
        Elements source = Elements.of(part);
        Walk walk = new Walk(part.shape(), offset, strides);
        int run = walk.stride() == 1 ? walk.run() : 1;
        for (long done = 0, runs = 0; done < part.size(); done += run, runs++) {
            if (runs % Elements.BLOCK == 0) {
                context.checkpoint();
            }
            source.copyTo(done, target, walk.position(), run);
            walk.advance(run);
        }
    }
}
