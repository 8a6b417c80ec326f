package dev.tensite.server.protocol;

import com.google.gson.JsonElement;
import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.server.limits.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a body into tensors. The JSON is read twice: a tensor's data may come before its type, and only the first
 * reading shows whether a shape is honest.
 */
final class RequestDecoder {
    private static final int MAX_INPUTS = 4096;
    private static final int MAX_ID = 1024;
    private static final Pattern GSONS_ADVICE =
            Pattern.compile("Use JsonReader.* to accept malformed JSON|\\nSee https://.*", Pattern.DOTALL);

    /** An input whose shape agrees with its data. */
    private record Input(Fields fields, String name, Datatype datatype, TensorType type, boolean binary) {}

    private RequestDecoder() {}

    static InferRequest decode(Body body, LongConsumer pay) {
        try {
            Outline outline = Outline.read(body, _ -> (json, _) -> json.skipValue());
            Fields request = new Fields("the request", outline.request());
            Fields parameters = request.parameters();
            boolean binaryOutputs = parameters.flag("binary_data_output").orElse(false);
            SequencedMap<String, Boolean> outputs = outputs(request, binaryOutputs);
            String id = request.text("id").orElse(null);
            if (id != null && id.length() > MAX_ID) {
                throw request.wrong("\"id\" is longer than the limit of " + MAX_ID + " characters");
            }
            Duration timeout = parameters
                    .count("timeout")
                    .filter(microseconds -> microseconds > 0)
                    .map(microseconds -> Duration.of(microseconds, ChronoUnit.MICROS))
                    .orElse(null);
            Map<String, Tensor> tensors = tensors(body, inputs(request, outline), pay);
            return new InferRequest(id, tensors, outputs, binaryOutputs, timeout);
        } catch (CharacterCodingException _) {
            throw malformed(body, "it is not UTF-8");
        } catch (EOFException _) {
            throw malformed(body, "it ends too early");
        } catch (IOException failure) {
            String cause =
                    GSONS_ADVICE.matcher(String.valueOf(failure.getMessage())).replaceAll("");
            throw malformed(body, cause.startsWith(" at ") ? "unexpected text" + cause : cause);
        }
    }

    private static Refusal malformed(Body body, String cause) {
        String hint = body.jsonSize() == body.size()
                ? "; if binary tensors follow it, give its length in the header " + Body.JSON_LENGTH
                : "; check " + Body.JSON_LENGTH;
        return Refusal.badRequest("the request is not valid JSON: " + cause + hint);
    }

    private static SequencedMap<String, Boolean> outputs(Fields request, boolean binary) {
        SequencedMap<String, Boolean> outputs = new LinkedHashMap<>();
        for (JsonElement element : request.array("outputs").orElse(List.of())) {
            Fields output = Fields.of("outputs[" + outputs.size() + "]", element);
            String name = output.text("name").orElseThrow(() -> output.missing("name"));
            Fields parameters = output.parameters();
            refuseSharedMemory(parameters);
            if (parameters.count("classification").orElse(0L) > 0) {
                throw parameters.wrong("the classification extension is not supported; ask for the scores");
            }
            if (outputs.put(name, parameters.flag("binary_data").orElse(binary)) != null) {
                throw request.wrong("output " + Refusal.quote(name) + " is asked for twice");
            }
        }
        return outputs;
    }

    private static void refuseSharedMemory(Fields parameters) {
        if (parameters.find("shared_memory_region").isPresent()) {
            throw parameters.wrong("shared memory is not supported; send tensors in the body");
        }
    }

    private static List<Input> inputs(Fields request, Outline outline) {
        List<JsonElement> elements = request.array("inputs").orElseThrow(() -> request.missing("inputs"));
        if (elements.size() > MAX_INPUTS) {
            throw request.wrong("there are more inputs than the limit of " + MAX_INPUTS);
        }
        Map<String, Input> inputs = new LinkedHashMap<>();
        for (JsonElement element : elements) {
            Fields unnamed = Fields.of("inputs[" + inputs.size() + "]", element);
            String name = unnamed.text("name").orElseThrow(() -> unnamed.missing("name"));
            Fields fields = new Fields("input " + Refusal.quote(name), unnamed.object());
            if (inputs.put(name, input(fields, name, outline.data().get(inputs.size()))) != null) {
                throw fields.wrong("it is given twice");
            }
        }
        return List.copyOf(inputs.values());
    }

    private static Input input(Fields fields, String name, JsonPart.@Nullable Nesting data) {
        String typeName = fields.text("datatype").orElseThrow(() -> fields.missing("datatype"));
        Datatype datatype = Datatype.named(typeName)
                .orElseThrow(() -> fields.wrong("the datatype " + Refusal.quote(typeName)
                        + " is not supported; use one of " + Arrays.toString(Datatype.values())));
        TensorType type = type(fields, datatype);
        refuseSharedMemory(fields.parameters());
        Optional<Long> binarySize = fields.parameters().count("binary_data_size");
        if (binarySize.isEmpty()) {
            if (fields.array("data").isEmpty() || data == null) {
                throw fields.wrong("it has neither \"data\" nor the parameter \"binary_data_size\"");
            }
            requireAgreement(fields, type, data);
        } else if (data != null && data.count() > 0) {
            throw fields.wrong("it has both \"data\" and the parameter \"binary_data_size\"; give one");
        } else if (binarySize.get() != type.byteSize()) {
            throw fields.wrong("the shape " + shape(type) + " of " + datatype + " takes " + type.byteSize()
                    + " bytes, but binary_data_size is " + binarySize.get());
        }
        return new Input(fields, name, datatype, type, binarySize.isPresent());
    }

    private static TensorType type(Fields fields, Datatype datatype) {
        int[] shape = fields.array("shape").orElseThrow(() -> fields.missing("shape")).stream()
                .mapToInt(extent -> (int) fields.count("shape", extent, Integer.MAX_VALUE))
                .toArray();
        try {
            return TensorType.of(datatype.elementType(), shape);
        } catch (BadRequestException failure) {
            throw fields.wrong("the shape is too large: " + failure.getMessage());
        }
    }

    private static void requireAgreement(Fields fields, TensorType type, JsonPart.Nesting data) {
        if (data.count() != type.size()) {
            throw fields.wrong("the shape " + shape(type) + " takes " + type.size() + " elements, but \"data\" has "
                    + data.count());
        }
        if (data.isRagged()) {
            throw fields.wrong(
                    "the arrays in \"data\" differ in length or depth; nest them as the shape says, or not at all");
        }
        // Axes of extent 1 do not change the order of elements, so clients may differ on them.
        List<Long> nested = data.shape().stream().filter(extent -> extent != 1).toList();
        List<Long> declared = shape(type).stream().filter(extent -> extent != 1).toList();
        if (data.count() > 0 && data.shape().size() > 1 && !nested.equals(declared)) {
            throw fields.wrong("the shape is " + shape(type) + ", but \"data\" is nested as " + data.shape());
        }
    }

    private static List<Long> shape(TensorType type) {
        return IntStream.of(type.shape()).asLongStream().boxed().toList();
    }

    private static Map<String, Tensor> tensors(Body body, List<Input> inputs, LongConsumer pay) throws IOException {
        long promised = bytesOf(inputs.stream().filter(Input::binary));
        if (promised != body.size() - body.jsonSize()) {
            throw Refusal.badRequest("the inputs' binary_data_size add up to " + promised + " bytes, but "
                    + (body.size() - body.jsonSize()) + " follow the JSON; check " + Body.JSON_LENGTH);
        }
        pay.accept(bytesOf(inputs.stream()));
        List<MemorySegment> memory = inputs.stream()
                .map(input -> TensorMemory.allocate(input.type()))
                .toList();
        if (!inputs.stream().allMatch(Input::binary)) {
            Outline.read(body, position -> filling(inputs.get(position), memory.get(position)));
        }
        if (promised > 0) {
            readBinary(body, inputs, memory);
        }
        Map<String, Tensor> tensors = new LinkedHashMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            tensors.put(inputs.get(i).name(), TensorMemory.adopt(inputs.get(i).type(), memory.get(i)));
        }
        return tensors;
    }

    private static long bytesOf(Stream<Input> inputs) {
        return inputs.mapToLong(input -> input.type().byteSize()).sum();
    }

    private static JsonPart.Elements filling(Input input, MemorySegment target) {
        return (json, index) -> {
            try {
                JsonElements.read(json, input.datatype(), target, index);
            } catch (Refusal refusal) {
                throw input.fields().wrong(refusal.reason());
            }
        };
    }

    private static void readBinary(Body body, List<Input> inputs, List<MemorySegment> memory) throws IOException {
        try (InputStream bytes = body.open()) {
            bytes.skipNBytes(body.jsonSize());
            for (int i = 0; i < inputs.size(); i++) {
                if (inputs.get(i).binary()) {
                    BinaryElements.read(bytes, inputs.get(i).type().elementType(), memory.get(i));
                }
            }
        }
    }
}
