package dev.tensite.server.protocol;

import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.server.limits.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** The binary extension's request without JSON: the bytes of a model's only input, whose number tells the shape. */
final class RawRequest {
    private static final int OPEN = -1;

    private RawRequest() {}

    static InferRequest decode(Body body, List<Port> inputs, LongConsumer pay) {
        List<Port> required = inputs.stream().filter(port -> !port.isOptional()).toList();
        if (required.size() != 1) {
            throw unfit("the model has " + required.size() + " inputs");
        }
        Port input = required.getFirst();
        TensorType type = type(input, body.size());
        pay.accept(type.byteSize());
        MemorySegment memory = TensorMemory.allocate(type);
        try (InputStream bytes = body.open()) {
            BinaryElements.read(bytes, type.elementType(), memory);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Map<String, Tensor> tensors = Map.of(input.name(), TensorMemory.adopt(type, memory));
        return new InferRequest(null, tensors, new LinkedHashMap<>(), true, null);
    }

    private static TensorType type(Port input, long bytes) {
        ElementType elementType = input.elementType().orElseThrow(() -> unfit("input " + input + " declares no type"));
        int[] shape = input.dimensions().orElseThrow(() -> unfit("input " + input + " declares no shape")).stream()
                .map(Dimension::extent)
                .mapToInt(extent -> extent.orElse(OPEN))
                .toArray();
        if (openAxes(shape) > 1 && shape[0] == OPEN) {
            // As in Triton, such a request is a batch of one.
            shape[0] = 1;
        }
        if (openAxes(shape) > 1) {
            throw unfit("a length does not tell the shape of input " + input);
        }
        long step = TensorType.of(elementType, withOpen(shape, 1)).byteSize();
        TensorType type = TensorType.of(elementType, withOpen(shape, step == 0 ? 0 : Math.toIntExact(bytes / step)));
        if (type.byteSize() != bytes) {
            throw unfit("input " + input + " takes " + (openAxes(shape) == 0 ? "" : "a multiple of ") + step
                    + " bytes, not " + bytes);
        }
        return type;
    }

    private static long openAxes(int[] shape) {
        return IntStream.of(shape).filter(extent -> extent == OPEN).count();
    }

    private static int[] withOpen(int[] shape, int open) {
        return IntStream.of(shape).map(extent -> extent == OPEN ? open : extent).toArray();
    }

    private static Refusal unfit(String cause) {
        return Refusal.badRequest(
                Body.JSON_LENGTH + " is 0, so the body must be the bytes of the model's only input, but " + cause
                        + "; begin the body with JSON that describes the inputs");
    }
}
