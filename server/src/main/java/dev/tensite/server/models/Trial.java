package dev.tensite.server.models;

import dev.tensite.BadRequestException;
import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A model's first call, on zeros. It prepares the weights before a request has to wait for that, and it finds a
 * successor that loads but cannot run. A sound model may refuse zeros too, so a failure alone proves nothing.
 */
final class Trial {
    private static final Logger LOG = LoggerFactory.getLogger(Trial.class);
    private static final RunOptions BOUNDED =
            RunOptions.builder().deadline(Duration.ofSeconds(30)).build();

    /** A trial is no reason to risk the heap. */
    private static final long MAX_BYTES = 8 << 20;

    private Trial() {}

    /**
     * Tries the shapes of the predecessor's latest request, and then the smallest.
     *
     * @throws InvalidModelException if the model refuses both, and a predecessor that declares the same inputs does not
     */
    static void run(Model model, @Nullable ServedModel before) {
        Map<String, TensorType> likely = before == null ? Map.of() : before.lastInputs();
        List<Map<String, Tensor>> attempts = Stream.of(likely, Map.<String, TensorType>of())
                .distinct()
                .flatMap(types -> zeros(model, types).stream())
                .toList();
        Throwable failure = null;
        for (Map<String, Tensor> inputs : attempts) {
            failure = failureOf(model, inputs);
            if (!(failure instanceof BadRequestException || failure instanceof UnsupportedException)) {
                return;
            }
        }
        if (failure != null
                && before != null
                && before.model().inputs().equals(model.inputs())
                && attempts.stream().anyMatch(inputs -> failureOf(before.model(), inputs) == null)) {
            throw new InvalidModelException(
                    "it fails on inputs that version " + before.id().version() + " answers: " + failure.getMessage(),
                    failure);
        }
    }

    private static @Nullable Throwable failureOf(Model model, Map<String, Tensor> inputs) {
        try {
            model.run(inputs, BOUNDED);
            return null;
        } catch (RuntimeException | OutOfMemoryError failure) {
            LOG.debug("{} does not run on zeros: {}", model.name(), failure.toString());
            return failure;
        }
    }

    private static Optional<Map<String, Tensor>> zeros(Model model, Map<String, TensorType> likely) {
        Map<String, Tensor> zeros = new HashMap<>();
        double bytes = 0;
        for (Port input :
                model.inputs().stream().filter(port -> !port.isOptional()).toList()) {
            ElementType type = input.elementType().orElse(ElementType.FLOAT32);
            int[] shape = shape(input, likely.get(input.name()));
            bytes += IntStream.of(shape).asDoubleStream().reduce(type.byteSize(), (left, right) -> left * right);
            if (bytes > MAX_BYTES) {
                return Optional.empty();
            }
            zeros.put(input.name(), Tensor.zeros(TensorType.of(type, shape)));
        }
        return Optional.of(zeros);
    }

    private static int[] shape(Port input, @Nullable TensorType likely) {
        if (likely != null && input.dimensions().isEmpty()) {
            return likely.shape();
        }
        List<Dimension> declared = input.dimensions().orElse(List.of());
        int[] shape = new int[declared.size()];
        for (int axis = 0; axis < shape.length; axis++) {
            int open = likely != null && likely.rank() == shape.length ? likely.extent(axis) : 1;
            shape[axis] = declared.get(axis).extent().orElse(open);
        }
        return shape;
    }
}
