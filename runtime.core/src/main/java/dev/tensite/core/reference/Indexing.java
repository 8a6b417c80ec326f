package dev.tensite.core.reference;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.program.Fold;
import dev.tensite.program.Gather;
import dev.tensite.program.Scatter;
import dev.tensite.program.WrapIndex;
import dev.tensite.site.CallContext;

/** The primitives that make or follow indices. */
record Indexing(TensorType result, String label, CallContext context) {
    Tensor iota() {
        Sink sink = new Sink(result, context);
        for (long index = 0; index < result.size(); index++) {
            sink.put(index);
        }
        return sink.finish();
    }

    Tensor wrapIndex(WrapIndex wrap, Tensor indices) {
        Sink sink = new Sink(result, context);
        for (int index : wrapped(indices, wrap.extent())) {
            sink.put(index);
        }
        return sink.finish();
    }

    Tensor gather(Gather gather, Tensor data, Tensor indices) {
        int extent = data.type().extent(gather.axis());
        int[] picks = wrapped(indices, extent);
        int slice = Shapes.strides(data.shape())[gather.axis()];
        Elements source = Elements.of(data);
        Elements target = Elements.allocate(result);
        for (long done = 0, base = 0; done < result.size(); base += (long) extent * slice) {
            context.checkpoint();
            for (int pick : picks) {
                source.copyTo(base + (long) pick * slice, target, done, slice);
                done += slice;
            }
        }
        return target.toTensor(result);
    }

    Tensor scatter(Scatter scatter, Tensor data, Tensor indices, Tensor updates) {
        int[] picks = wrapped(indices, data.type().extent(0));
        long slice = Shapes.strides(data.shape())[0];
        Elements source = Elements.of(updates);
        Elements target = Elements.allocate(result);
        Elements.of(data).copyTo(0, target, 0, data.size());
        for (int i = 0; i < picks.length; i++) {
            context.checkpoint();
            if (scatter.fold().isPresent()) {
                foldInto(target, picks[i] * slice, scatter.fold().get(), source, i * slice, slice);
            } else {
                source.copyTo(i * slice, target, picks[i] * slice, slice);
            }
        }
        return target.toTensor(result);
    }

    private void foldInto(Elements target, long to, Fold fold, Elements source, long from, long length) {
        Arithmetic arithmetic = Arithmetic.of(result.elementType());
        long[] held = new long[(int) Math.min(length, Elements.BLOCK)];
        long[] added = new long[held.length];
        for (long done = 0; done < length; done += held.length) {
            int count = (int) Math.min(held.length, length - done);
            target.load(to + done, held, count);
            source.load(from + done, added, count);
            for (int i = 0; i < count; i++) {
                held[i] = arithmetic.fold(fold, held[i], added[i]);
            }
            target.store(to + done, held, count);
        }
    }

    private int[] wrapped(Tensor indices, int extent) {
        Source source = Source.dense(indices, context);
        int[] wrapped = new int[(int) indices.size()];
        for (int i = 0; i < wrapped.length; i++) {
            long index = source.next();
            if (index < -extent || index >= extent) {
                String remedy = extent == 0 ? "" : "; indices must be from " + -extent + " to " + (extent - 1);
                throw new BadRequestException(
                        label + ": index " + index + " is out of range for an axis of extent " + extent + remedy);
            }
            wrapped[i] = (int) (index < 0 ? index + extent : index);
        }
        return wrapped;
    }
}
